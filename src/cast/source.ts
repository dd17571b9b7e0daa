import { posix } from 'node:path';
import type { Persona } from '../domain/cast.js';
import { UsageError } from '../domain/errors.js';
import { checkSize, filesIn, findImage, type ImageOrigin, plainLines, readText } from './files.js';

export type Avatar = NonNullable<Persona['avatar']>;

/** Where the loader reads a cast's files: an operator's folder, or those that a space keeps in the store. */
export interface CastSource {
  filesIn(folder: string | undefined, pattern: RegExp): Promise<string[]>;
  readText(file: string): Promise<string>;
  findAvatar(typed: string, from: ImageOrigin): Promise<Avatar>;
}

export const DISK: CastSource = {
  filesIn,
  readText,
  findAvatar: async (typed, from) => ({ file: await findImage(typed, from) }),
};

/** A cast's folder, by paths such as `personas/ivo.md`. */
export interface CastFiles {
  texts: Map<string, string>;
  pictures: Map<string, Avatar>;
}

export const NO_FILES: CastFiles = { texts: new Map(), pictures: new Map() };

/** Its top folder is the empty path. Nothing that it names is looked for on the disk. */
export function inMemory({ texts, pictures }: CastFiles): CastSource {
  const paths = [...texts.keys(), ...pictures.keys()];
  return {
    async filesIn(folder, pattern) {
      if (folder === undefined) return [];
      const prefix = folder && `${folder}/`;
      const names = paths.flatMap((path) => (path.startsWith(prefix) ? path.slice(prefix.length).split('/', 1) : []));
      return [...new Set(names)]
        .filter((name) => pattern.test(name))
        .sort()
        .map((name) => prefix + name);
    },
    async readText(file) {
      const text = texts.get(file);
      if (text === undefined) throw new UsageError(`${file} is not a text file.`);
      checkSize(file, Buffer.byteLength(text));
      return plainLines(text).join('\n');
    },
    async findAvatar(typed, { file, where }) {
      const picture = pictures.get(posix.join(posix.dirname(file), typed)) ?? pictures.get(posix.normalize(typed));
      if (picture) return picture;
      throw new UsageError(
        `${where}: the cast has no picture "${typed.slice(0, 80)}". Upload one, or give a web address.`,
      );
    },
  };
}
