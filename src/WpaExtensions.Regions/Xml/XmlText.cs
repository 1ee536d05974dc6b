using System.Buffers;
using System.Text;
using System.Text.RegularExpressions;
using System.Text.Unicode;

namespace WpaExtensions.WpaFiles.Xml;

/// <summary>
/// Turns a file's bytes into text. The bytes count for more than the XML declaration, because editors and PowerShell change a
/// file's encoding and leave its declaration as it was. So XmlReader cannot do this, and StreamReader alone would refuse or garble
/// the files in a code page, or in UTF-16 with no mark, that released versions open.
/// </summary>
internal static class XmlText
{
    private const int WesternCodePage = 1252;

    public static string Decode(ReadOnlySpan<byte> content)
    {
        Encoding unmarked = content switch
        {
            [not 0, 0, ..] => Encoding.Unicode,
            [0, not 0, ..] => Encoding.BigEndianUnicode,
            _ => IsUtf8(content) ? Encoding.UTF8 : DeclaredCodePage(content),
        };
        using var reader = new StreamReader(new MemoryStream(content.ToArray()), unmarked, detectEncodingFromByteOrderMarks: true);
        return reader.ReadToEnd().TrimStart('\uFEFF');
    }

    private static Encoding DeclaredCodePage(ReadOnlySpan<byte> content)
    {
        string start = Encoding.Latin1.GetString(content[..Math.Min(content.Length, 200)]);
        Match declared = Regex.Match(start, """^<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""");
        return CodePagesEncodingProvider.Instance.GetEncoding(declared.Groups[1].Value)
            ?? CodePagesEncodingProvider.Instance.GetEncoding(WesternCodePage)!;
    }

    private static bool IsUtf8(ReadOnlySpan<byte> content) =>
        Utf8.ToUtf16(content, new char[content.Length], out _, out _, replaceInvalidSequences: false) == OperationStatus.Done;
}
