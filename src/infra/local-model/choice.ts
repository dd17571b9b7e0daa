// What COTERIE_BUILT_IN_MODEL may name.

import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { UsageError } from '../../domain/errors.js';
import { modelFolder } from './cache.js';
import type { Bits } from './repack/gguf.js';

/** The first is the default. `gguf` is the kind of that file that the maker publishes. */
const FAMILY = [
  { size: '1.7B', gguf: 'q4_k_m', bits: 4 },
  { size: '360M', gguf: 'q8_0', bits: 8 },
  { size: '135M', gguf: undefined, bits: 8 },
] as const;

export const DEFAULT_SIZE: string = FAMILY[0].size;

/** Less than small models can take: they lose the thread of a long prompt, and every token of it adds to the wait. */
export const SMALL_WINDOW = 2048;

export interface Choice {
  name: string;
  /** Where downloads are kept. */
  folder: string;
  /** A GGUF file, by its path or its `hf:` address. */
  gguf?: string;
  /** For where that file is not to be had: the maker's safetensors, and the file to make of them. */
  repack?: { model: string; bits: Bits; path: string };
}

export function choose(setting: string = DEFAULT_SIZE, directory?: string): Choice {
  const folder = modelFolder(directory, 'gguf');
  const wanted = setting.toUpperCase().replace(/^(HUGGINGFACETB\/)?SMOLLM2-|-INSTRUCT$/g, '');
  const known = FAMILY.find(({ size }) => size === wanted);
  if (known) {
    const name = `SmolLM2-${known.size}-Instruct`;
    const model = `HuggingFaceTB/${name}`;
    return {
      name,
      folder,
      gguf: known.gguf && `hf:${model}-GGUF/${name.toLowerCase()}-${known.gguf}.gguf`,
      // A run that goes on with a partial file trusts its bytes, so a change to them needs a new version here.
      repack: { model, bits: known.bits, path: resolve(folder, `${name}-repacked-v1.gguf`) },
    };
  }
  const name = basename(setting).replace(/\.gguf$/i, '');
  if (/^hf:(\/\/)?[^/\s]+\/\S/.test(setting)) return { name, folder, gguf: setting };
  if (existsSync(setting)) return { name, folder, gguf: resolve(setting) };
  if (/\.gguf$/i.test(setting))
    throw new UsageError(`COTERIE_BUILT_IN_MODEL names ${resolve(setting)}, which does not exist.`);
  const sizes = FAMILY.map(({ size }) => size).join(', ');
  throw new UsageError(
    `COTERIE_BUILT_IN_MODEL must be ${sizes}, the path of a GGUF file, or an address such as hf:OWNER/REPOSITORY:Q4_K_M.`,
  );
}
