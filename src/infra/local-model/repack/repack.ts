import { constants, existsSync } from 'node:fs';
import { open, rename } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Progress } from '../../../ports/model.js';
import { type Bits, layOut, pack } from './gguf.js';
import { listTensors } from './safetensors.js';
import { describe, renamed } from './smol-lm.js';

/**
 * Makes a GGUF file of the maker's safetensors, a tensor at a time as they arrive. The bytes are always the same and are
 * written in order. So a run that was cut off goes on from the end of the file, and two processes may fill it at once.
 */
export async function repack(model: string, path: string, bits: Bits, progress: Progress): Promise<void> {
  const { metadata, reorder } = await describe(model);
  const tensors = (await listTensors(model)).map((tensor) => ({
    ...tensor,
    name: renamed(tensor.name),
    // The feed-forward layers are most of the weights, and suffer least from having few bits.
    bits: tensor.shape.length === 1 ? (32 as const) : tensor.name.includes('.mlp.') ? bits : (8 as const),
  }));
  const { header, placed } = layOut(metadata, tensors);
  const task = `Downloading ${basename(model)}`;
  const total = tensors.reduce((sum, { bytes }) => sum + bytes, 0);
  const partial = `${path}.partial`;

  const file = await open(partial, constants.O_RDWR | constants.O_CREAT);
  async function write(bytes: Buffer, at: number): Promise<void> {
    // On a full disk a write is cut short, and only the next one fails.
    for (let done = 0; done < bytes.length; )
      done += (await file.write(bytes, done, bytes.length - done, at + done)).bytesWritten;
    await file.datasync();
  }
  try {
    const { size } = await file.stat();
    await write(header, 0);
    let done = 0;
    for (const { name, bits, bytes, start, end, read } of placed) {
      const report = (received: number): void => progress(task, Math.min(done + received, total - 1), total);
      if (end > size) await write(pack(reorder(name, await read(report)), bits), start);
      done += bytes;
    }
  } finally {
    await file.close();
  }
  await rename(partial, path).catch((error: unknown) => {
    if (!existsSync(path)) throw error;
  });
  progress(task, total, total);
}
