"""usage: same_picture.py A.png B.png

Exits 1 unless two of sinew's pictures are the same but for rounding: no more than one value in a thousand differs by
more than 2 in 255, as the few do where an edge crosses a sample."""
import struct
import sys
import zlib


def predict(kind: int, left: int, above: int, corner: int) -> int:
    if kind == 4:
        return min((left, above, corner), key=lambda near: abs(left + above - corner - near))
    return (0, left, above, (left + above) // 2)[kind]


def read_values(path: str) -> bytearray:
    with open(path, 'rb') as file:
        data = file.read()
    width, height = struct.unpack('>II', data[16:24])
    rows = zlib.decompressobj().decompress(data[data.index(b'IDAT') + 4:])
    stride = len(rows) // height
    step = (stride - 1) // width
    values = bytearray()
    above = bytearray(stride - 1 + step)
    for start in range(0, len(rows), stride):
        row = bytearray(step) + rows[start + 1:start + stride]
        for i in range(step, len(row)):
            row[i] = (row[i] + predict(rows[start], row[i - step], above[i], above[i - step])) % 256
        values += row[step:]
        above = row
    return values


first, second = (read_values(path) for path in sys.argv[1:])
different = sum(abs(a - b) > 2 for a, b in zip(first, second))
if len(first) != len(second) or different > len(first) / 1000:
    sys.exit(f'{sys.argv[1]} and {sys.argv[2]} differ in {different} of {len(first)} values')
