import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { type APIEmoji, CDN, Routes } from 'discord.js';
import { avatarUrl } from '../../../src/cast/avatars.js';
import type { Persona } from '../../../src/domain/cast.js';
import { CoterieError } from '../../../src/domain/errors.js';
import { MINUTE } from '../../../src/domain/time.js';
import { isUnsure } from '../api.js';
import { type Context, reportProblem } from '../context.js';

const MAX_EMOJI_BYTES = 256 * 1024;
const TRY_AGAIN_AFTER = 5 * MINUTE;

export interface Faces {
  /** Starts the uploads unless they are done, and waits for none of them. */
  prepare(): void;
  /** The best address known right now. */
  urlOf(persona: Persona): string;
}

/**
 * A webhook takes an avatar only as a public address, and a self-hosted bot often has none. So each avatar file
 * becomes an emoji of the application, which Discord's CDN serves to anyone.
 */
export function createFaces(context: Context, personas: readonly Persona[], publicUrl: string | undefined): Faces {
  const { api, monitor, application } = context;
  const files = personas.flatMap(({ id, avatar }) => (avatar && 'file' in avatar ? [{ id, file: avatar.file }] : []));
  const urls = new Map<string, string>();
  let dueAt = publicUrl || files.length === 0 ? Number.POSITIVE_INFINITY : 0;

  const route = async () => Routes.applicationEmojis((await application()).id);
  const list = async (): Promise<APIEmoji[]> => (await api.bot.get<{ items: APIEmoji[] }>(await route())).items;

  async function upload(name: string, image: string): Promise<APIEmoji> {
    try {
      return await api.bot.post<APIEmoji>(await route(), { body: { name, image } });
    } catch (error) {
      // Names are unique, so of several processes that start together only one succeeds.
      return (await list()).find((emoji) => emoji.name === name) ?? Promise.reject(error);
    }
  }

  async function host(personaId: string, file: string, existing: APIEmoji[]): Promise<void> {
    const bytes = await readFile(file);
    if (bytes.length > MAX_EMOJI_BYTES) {
      throw new CoterieError(`The avatar of ${personaId} is over 256 KB. Shrink it, or set COTERIE_PUBLIC_URL.`);
    }
    const hash = createHash('sha256').update(bytes).digest('hex').slice(0, 10);
    const name = `${personaId.replace(/\W/g, '_').slice(0, 21)}_${hash}`;
    const format = extname(file).slice(1).toLowerCase().replace('jpg', 'jpeg');
    const { id } =
      existing.find((emoji) => emoji.name === name) ??
      (await upload(name, `data:image/${format};base64,${bytes.toString('base64')}`));
    // Every emoji is served as WebP, whatever it was uploaded as.
    if (id) urls.set(file, new CDN().emoji(id, { extension: 'webp' }));
  }

  function failed(error: unknown): void {
    reportProblem(monitor, 'avatar upload', error);
    if (isUnsure(error)) dueAt = Date.now() + TRY_AGAIN_AFTER;
  }

  async function hostAll(): Promise<void> {
    const existing = await list();
    for (const { id, file } of files) await host(id, file, existing).catch(failed);
  }

  return {
    prepare(): void {
      if (Date.now() < dueAt) return;
      dueAt = Number.POSITIVE_INFINITY;
      hostAll().catch(failed);
    },
    urlOf(persona): string {
      const { avatar } = persona;
      return (avatar && 'file' in avatar && urls.get(avatar.file)) || avatarUrl(persona, publicUrl);
    },
  };
}
