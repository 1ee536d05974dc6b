namespace WpaExtensions.Analysis.Detectors.ControlFlowGuard;

/// <summary>
/// The pages of a 64-bit process's Control Flow Guard bitmap that some executable ranges need. Two bits describe 16 bytes, so a
/// 4 KiB page describes 256 KiB of addresses. Windows never gives a page back, so there is no way to remove a range.
/// Only commits are added: whether reserving executable memory commits bitmap too is not known.
/// </summary>
internal sealed class CfgBitmap
{
    private const long PageBytes = 4096;
    private const int AddressBitsOfPage = 18;
    private const int BitsOfTableLevel = 9;
    private const ulong UserAddressLimit = 1UL << 47;

    private readonly RangeSet _pages = new();
    private readonly RangeSet[] _tableLevels = [new(), new(), new()];

    public long Bytes => _pages.Count * PageBytes;

    /// <summary>Runs of committed pages with a gap between them. A scan of the address space must step through each.</summary>
    public int Blocks => _pages.RunCount;

    public long PageTableBytes => _tableLevels.Sum(level => level.Count) * PageBytes;

    /// <summary>Returns the bytes of bitmap that the range added.</summary>
    public long Add(ulong address, ulong sizeBytes)
    {
        if (sizeBytes == 0 || address >= UserAddressLimit)
        {
            return 0;
        }

        long first = (long)address >> AddressBitsOfPage;
        long last = (long)(address + Math.Min(sizeBytes, UserAddressLimit - address) - 1) >> AddressBitsOfPage;
        long addedPages = _pages.Add(first, last + 1);
        for (int level = 0; addedPages > 0 && level < _tableLevels.Length; level++)
        {
            (first, last) = (first >> BitsOfTableLevel, last >> BitsOfTableLevel);
            _tableLevels[level].Add(first, last + 1);
        }

        return addedPages * PageBytes;
    }
}
