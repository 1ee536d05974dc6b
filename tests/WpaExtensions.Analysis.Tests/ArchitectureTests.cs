using ArchUnitNET.Domain;
using ArchUnitNET.Fluent.Syntax.Elements.Types;
using ArchUnitNET.Loader;
using WpaExtensions.Analysis.Causes;
using static ArchUnitNET.Fluent.ArchRuleDefinition;

namespace WpaExtensions.Analysis.Tests;

[TestClass]
public sealed class ArchitectureTests
{
    private static readonly Architecture Code = new ArchLoader().LoadAssembly(typeof(TraceAnalysis).Assembly).Build();

    /// <summary>Each may use only those before it.</summary>
    public static string[] Layers => ["Support", "Findings", "Facts", "Paths", "Causes", "Subjects", "Detectors", "Incidents"];

    [TestMethod]
    [DynamicData(nameof(Layers))]
    public void A_layer_uses_no_later_one_and_looks_nothing_up_through_the_analysis(string layer)
    {
        string later =
            string.Join('|', Layers.SkipWhile(other => other != layer).Skip(1).Concat(["Health", "Hosting", "Overviews", "Stacks"]));
        TypesShouldConjunction rule = Types().That().ResideInNamespaceMatching($@"^WpaExtensions\.Analysis\.{layer}\b")
            .Should().NotDependOnAny(Types().That().ResideInNamespaceMatching($@"^WpaExtensions\.Analysis\.({later})\b"))
            .AndShould().NotDependOnAny(typeof(TraceAnalysis), typeof(Engine), typeof(Investigations));

        rule.Evaluate(Code).Should().NotBeEmpty().And.Subject.Where(result => !result.Passed).Select(result => result.Description)
            .Should().BeEmpty();
    }

    [TestMethod]
    public void Every_rule_is_registered_and_is_in_the_manual()
    {
        IReadOnlyList<Rule> rules = Analyzed.Simulated(0.01, _ => { }).Engine.Rules;

        rules.Select(rule => rule.GetType()).Should()
            .BeEquivalentTo(typeof(Rule).Assembly.GetTypes().Where(type => type.IsSubclassOf(typeof(Rule))));
        File.ReadAllText(Repository.PathOf("docs/mechanisms.md")).Should()
            .ContainAll(rules.Where(rule => rule.Mechanism is not null).Select(rule => $"| `{rule.Mechanism}` |"));
    }

    [TestMethod]
    public void Every_name_of_Windows_has_a_source() =>
        File.ReadLines(Repository.PathOf("src/WpaExtensions.Analysis/Facts/Code/WindowsNames.tsv")).Where(line => !line.StartsWith('#'))
            .Should().AllSatisfy(line => line.Should().MatchRegex(@"^[a-z-]+\t(function|module|file)\t[^\t]+\thttps?://\S+$"));
}
