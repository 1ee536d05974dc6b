using System.Runtime.CompilerServices;

namespace WpaExtensions.Etl;

/// <summary>A kernel event's hook id is its group and its opcode. Under a classic header, a class GUID stands for the group.</summary>
public static class KernelGroups
{
    /// <summary>The hook id of events that are not the kernel's.</summary>
    public const ushort NoHook = ushort.MaxValue;

    private const byte ImageGroup = 0x14;

    private static readonly (byte Group, string Name, Guid Class)[] Groups =
    [
        (0x00, "EventTrace", new("68fdd900-4a3e-11d1-84f4-0000f80464e3")),
        (0x01, "DiskIO", new("3d6fa8d4-fe05-11d0-9dda-00c04fd7ba7c")),
        (0x02, "Memory", new("3d6fa8d3-fe05-11d0-9dda-00c04fd7ba7c")),
        (0x03, "Process", new("3d6fa8d0-fe05-11d0-9dda-00c04fd7ba7c")),
        (0x04, "FileIO", new("90cbdc39-4a3e-11d1-84f4-0000f80464e3")),
        (0x05, "Thread", new("3d6fa8d1-fe05-11d0-9dda-00c04fd7ba7c")),
        (0x06, "TcpIp", new("9a280ac0-c8e0-11d1-84e2-00c04fb998a2")),
        (0x08, "UdpIp", new("bf3a50c5-a9c9-4988-a005-2df0b7c80f80")),
        (0x09, "Registry", new("ae53722e-c863-11d2-8659-00c04fa321a1")),
        (0x0B, "SystemConfig", new("01853a65-418f-4f36-aefc-dc0f1d2fd235")),
        (0x0F, "PerfInfo", new("ce1dbfb4-137e-4da6-87b0-3f59aa102cbc")),
        (ImageGroup, "Image", new("2cb15d1d-5fc1-11d2-abe1-00a0c911f518")),
        (0x18, "StackWalk", new("def2fe46-7bd6-4b80-bd94-f57fe20d0ce3")),
        (0x1A, "ALPC", new("45d8cccd-539f-4b72-a8b7-5c683142609a")),
    ];

    private static readonly (byte Group, string? Name, Guid Class)[] ByGroup = IndexByGroup();
    private static readonly int[] ClassStarts = Array.ConvertAll(Groups, known => StartOf(known.Class));

    /// <summary>The class GUID of a hook's group, or the empty GUID for a group that is not known.</summary>
    public static Guid ClassOf(ushort hook) => Find(hook).Class;

    public static string? NameOf(ushort hook) => Find(hook).Name;

    // Every classic event comes here, and the first four bytes tell the classes apart.
    internal static ushort HookOf(Guid eventClass, byte opcode) =>
        ClassStarts.AsSpan().IndexOf(StartOf(eventClass)) is >= 0 and int at && Groups[at].Class == eventClass
            ? (ushort)((Groups[at].Group << 8) | opcode)
            : NoHook;

    private static int StartOf(Guid guid) => Unsafe.As<Guid, int>(ref guid);

    // The kernel logs image loads in the process group.
    private static ref readonly (byte Group, string? Name, Guid Class) Find(ushort hook) =>
        ref ByGroup[hook == Hooks.ImageLoad ? ImageGroup : hook >> 8];

    private static (byte, string?, Guid)[] IndexByGroup()
    {
        var all = new (byte, string?, Guid)[byte.MaxValue + 1];
        Array.ForEach(Groups, known => all[known.Group] = known);
        return all;
    }
}
