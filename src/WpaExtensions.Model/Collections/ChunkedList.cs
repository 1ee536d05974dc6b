using System.Collections;
using System.Runtime.CompilerServices;
using WpaExtensions.Etl;

namespace WpaExtensions.Model.Collections;

/// <summary>
/// A list of structs that grows without copying, so millions of rows never need twice their size. The first chunk starts small,
/// because most threads have few rows.
/// </summary>
public sealed class ChunkedList<T> : IReadOnlyList<T>
    where T : struct
{
    private const int ChunkBits = 12;
    private const int ChunkLength = 1 << ChunkBits;

    private T[][] _chunks = [];
    private T[] _last = [];

    public int Count { get; private set; }

    public ref readonly T this[int index] => ref At(index);

    T IReadOnlyList<T>.this[int index] => At(index);

    /// <summary>Returns the new row's index.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public int Add(in T item)
    {
        int slot = Count & (ChunkLength - 1);
        if (slot == 0 || slot == _last.Length)
        {
            Grow();
        }

        // Hundreds of lists grow in turn, which is more than the processor follows by itself.
        ref T row = ref _last[slot];
        Prefetch.Near(row, bytesAfter: 128);
        row = item;
        return Count++;
    }

    public IEnumerator<T> GetEnumerator()
    {
        for (int index = 0; index < Count; index++)
        {
            yield return At(index);
        }
    }

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal ref T At(int index)
    {
        if ((uint)index >= (uint)Count)
        {
            ThrowOutOfRange(index);
        }

        return ref _chunks[index >> ChunkBits][index & (ChunkLength - 1)];
    }

    /// <summary>Nothing may be added afterwards.</summary>
    internal void RemoveLast() => Count--;

    private static void ThrowOutOfRange(int index) => throw new ArgumentOutOfRangeException(nameof(index), index, null);

    private void Grow()
    {
        int chunk = Count >> ChunkBits;
        if (chunk == _chunks.Length)
        {
            Array.Resize(ref _chunks, Math.Max(1, chunk * 2));
        }

        // Memory that is never filled is then never touched.
        T[] grown = GC.AllocateUninitializedArray<T>(chunk == 0 ? Math.Max(4, Count * 4) : ChunkLength);
        _last.AsSpan(0, chunk == 0 ? Count : 0).CopyTo(grown);
        _chunks[chunk] = _last = grown;
    }
}
