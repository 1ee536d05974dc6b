using System.CommandLine;
using WpaExtensions.Analysis;
using WpaExtensions.Tables;
using WpaExtensions.Tables.Queries;

namespace WpaExtensions.Cli.Commands;

internal sealed class TableCommand() : WpaxCommand(
    "table",
    "Show one table of a trace.",
    [Id, SharedOptions.Trace],
    [SharedOptions.Format, .. TableOptions.All, SharedOptions.Top, .. SharedOptions.Analysis])
{
    private static readonly Argument<string> Id = new("ID") { Description = "The table. 'wpax tables' lists them." };

    public static TableDefinition Find(string id) => Investigations.FindTable(id)
        ?? throw new UsageException(
            $"There is no table '{id}'. {Spelling.Advice(id, [.. Investigations.Tables.Select(table => table.Id)])}");

    public override void Run(Invocation run)
    {
        TableDefinition definition = Find(run.Get(Id));

        // A misspelt key should not cost the time that a large trace takes to read.
        run.Arrange(definition.Empty());

        Table table = run.Analyze(run.Get(SharedOptions.Trace), isOneQuestion: true, parts: Investigations.PartsFor(definition))
            .GetTable(definition.Id);
        run.WriteTable(run.Arrange(run.Scope.Narrow(table)));
    }
}
