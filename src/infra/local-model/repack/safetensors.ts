import { z } from 'zod';
import { download, downloadPatiently } from '../hub.js';

const FILE = 'model.safetensors';

const Header = z.record(
  z.string(),
  z.object({ dtype: z.literal('BF16'), shape: z.array(z.int()), data_offsets: z.tuple([z.int(), z.int()]) }),
);

interface RemoteTensor {
  name: string;
  shape: number[];
  bytes: number;
  read(onBytes: (received: number) => void): Promise<Float32Array>;
}

/** A bfloat16 is the upper half of a float32. */
function widen(weights: Uint16Array): Float32Array {
  const wide = new Uint32Array(weights.length);
  for (let index = 0; index < weights.length; index++) wide[index] = (weights[index] as number) << 16;
  return new Float32Array(wide.buffer);
}

/** A safetensors file is the length of a JSON header, the header, then the data. So each tensor can be fetched alone. */
export async function listTensors(model: string): Promise<RemoteTensor[]> {
  const dataStart = 8 + Number((await download(model, FILE, { range: [0, 8] })).readBigUInt64LE());
  const { __metadata__, ...header } = JSON.parse(String(await download(model, FILE, { range: [8, dataStart] })));
  return Object.entries(Header.parse(header)).map(([name, { shape, data_offsets: offsets }]) => ({
    name,
    shape,
    bytes: offsets[1] - offsets[0],
    async read(onBytes) {
      const range: [number, number] = [dataStart + offsets[0], dataStart + offsets[1]];
      const data = await downloadPatiently(model, FILE, { range, onBytes });
      return widen(new Uint16Array(data.buffer, data.byteOffset, data.length / 2));
    },
  }));
}
