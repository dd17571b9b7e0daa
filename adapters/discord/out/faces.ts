import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { type APIEmoji, CDN, Routes } from 'discord.js';
import { avatarUrl, versionOf } from '../../../src/cast/avatars.js';
import type { Persona } from '../../../src/domain/cast.js';
import { CoterieError } from '../../../src/domain/errors.js';
import { MINUTE } from '../../../src/domain/time.js';
import { type Context, isUnsure, reportProblem } from '../api.js';

const MAX_EMOJI_BYTES = 256 * 1024;
const TRY_AGAIN_AFTER = 5 * MINUTE;

export interface Faces {
  /** Coterie serves the pictures itself. */
  served: boolean;
  /** Starts the uploads unless they are done, and waits for none of them. */
  prepare(speaker?: Persona): void;
  /** The best address known right now. */
  urlOf(persona: Persona): string;
}

interface Face {
  personaId: string;
  file: string;
  version: string;
}

function faceOf({ id, avatar }: Persona): Face | undefined {
  return avatar && 'file' in avatar ? { personaId: id, file: avatar.file, version: versionOf(avatar.file) } : undefined;
}

/**
 * A webhook takes an avatar only as a public address, and a self-hosted bot often has none. So each avatar file
 * becomes an emoji of the application, which Discord's CDN serves to anyone. A picture that a space uploaded never
 * does: the operator would answer for it to Discord.
 */
export function createFaces(context: Context, personas: readonly Persona[], publicUrl: string | undefined): Faces {
  const { api, monitor, application } = context;
  const unsent = [...personas];
  const urls = new Map<string, string>();
  const dueAt = new Map<string, number>();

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

  async function host({ personaId, file, version }: Face, existing: APIEmoji[]): Promise<void> {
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
    if (id) urls.set(version, new CDN().emoji(id, { extension: 'webp' }));
  }

  function failed(error: unknown, faces: Face[]): void {
    reportProblem(monitor, 'avatar upload', error);
    if (isUnsure(error)) for (const { version } of faces) dueAt.set(version, performance.now() + TRY_AGAIN_AFTER);
  }

  async function hostAll(faces: Face[]): Promise<void> {
    const existing = await list();
    for (const face of faces) await host(face, existing).catch((error) => failed(error, [face]));
  }

  return {
    served: publicUrl !== undefined,
    prepare(speaker): void {
      if (publicUrl) return;
      // The default cast goes first. Any other face, or a changed one, follows when its persona is about to speak.
      const wanted = [...unsent.splice(0), ...(speaker ? [speaker] : [])].flatMap((persona) => faceOf(persona) ?? []);
      const due: Face[] = [];
      for (const face of wanted) {
        if (performance.now() < (dueAt.get(face.version) ?? 0)) continue;
        dueAt.set(face.version, Number.POSITIVE_INFINITY);
        due.push(face);
      }
      if (due.length > 0) hostAll(due).catch((error) => failed(error, due));
    },
    urlOf: (persona) => urls.get(faceOf(persona)?.version ?? '') ?? avatarUrl(persona, publicUrl),
  };
}
