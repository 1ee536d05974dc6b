using System.Xml.Linq;
using WpaExtensions.WpaFiles.Xml;

namespace WpaExtensions.WpaFiles.StackTags;

/// <summary>One Entrypoint of a .stacktags file.</summary>
/// <param name="Tag">The names of the tags around it, joined with backslashes.</param>
internal sealed record TagRule(string Tag, int Priority, string Module, string Method, TagHint? Hint);

/// <summary>A hint tag also names the frame that calls it, or that it calls.</summary>
internal sealed record TagHint(bool NamesCaller, bool OnlyModule);

internal static class StackTagsReader
{
    private const int MaxNameLength = 2_000;

    public static bool IsStackTags(XElement root) => root.Name.LocalName == "Tag";

    /// <summary>Reads what it can, and logs the rest.</summary>
    public static List<TagRule> Read(XElement root, DiagnosticList log)
    {
        List<TagRule> rules = [];
        if (IsStackTags(root))
        {
            ReadTag(root, "", rules, log);
        }
        else
        {
            log.Error(root, $"This is no stack tags file: its root is {root.Name.LocalName}.", "Put everything inside <Tag Name=\"\">.");
        }

        return rules;
    }

    private static void ReadTag(XElement tag, string parent, List<TagRule> rules, DiagnosticList log)
    {
        log.ExpectChildren(tag, "Tag", "HintTag", "Entrypoint");
        log.ExpectAttributes(tag, "Name", "Priority", "HintOperator", "OnlyShowModule");
        string name = $"{parent}\\{log.Required(tag, "Name")}".Trim('\\');
        if (name.Length > MaxNameLength)
        {
            log.Error(tag, $"The tag's name, with those around it, has over {MaxNameLength} characters.", "Shorten it.");
            return;
        }

        // A tag does not inherit its parent's priority. WPA may differ.
        int priority = log.Integer(tag, "Priority") ?? 0;
        TagHint? hint = tag.Name.LocalName == "HintTag" ? ReadHint(tag, log) : null;
        foreach (XElement child in tag.Elements())
        {
            if (child.Name.LocalName is "Tag" or "HintTag")
            {
                ReadTag(child, name, rules, log);
            }
            else if (child.Name.LocalName == "Entrypoint" && ReadModule(child, log) is { } module)
            {
                rules.Add(new(name, priority, module, child.Text("Method") ?? "*", hint));
            }
        }
    }

    private static TagHint ReadHint(XElement tag, DiagnosticList log)
    {
        log.Required(tag, "HintOperator");
        return new(log.Word(tag, "HintOperator", ["Caller", "Callee"]) == "Caller", log.Boolean(tag, "OnlyShowModule") ?? true);
    }

    private static string? ReadModule(XElement entry, DiagnosticList log)
    {
        log.ExpectAttributes(entry, "Module", "Method");
        string? module = log.Required(entry, "Module");
        if (module?.Split('!', 2) is [string file, string method])
        {
            log.Warning(entry, $"The module \"{module}\" holds a function, so it matches nothing.",
                $"Write Module=\"{file}\" Method=\"{method}\".");
        }

        return module;
    }
}
