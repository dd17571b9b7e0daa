import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { type APIEmoji, CDN, Routes } from 'discord.js';
import { avatarUrl, versionOf } from '../../../src/cast/avatars.js';
import type { Persona } from '../../../src/domain/cast.js';
import { CoterieError } from '../../../src/domain/errors.js';
import { MINUTE } from '../../../src/domain/time.js';
import type { Platform } from '../../../src/ports/platform.js';
import { type Context, isUnsure, reportProblem } from '../api.js';

const MAX_EMOJI_BYTES = 256 * 1024;
/** Of the 2,000 that an application may have, the rest are kept for the operator's casts. */
const MOST_FOR_SPACES = 1800;
const TRY_AGAIN_AFTER = 5 * MINUTE;

export interface Faces {
  /** Starts the uploads unless they are done, and waits for none of them. */
  prepare(speaker?: Persona): void;
  /** The best address known right now. */
  urlOf(persona: Persona): string;
  keepOnly: NonNullable<Platform['keepPictures']>;
}

interface Face {
  personaId: string;
  version: string;
  read(): Promise<{ name: string; format: string; bytes: Buffer }>;
}

/** The emoji of a picture that a space uploaded. It says nothing of the space or the persona. */
const UPLOADED = /^up_[\da-f]{24}$/;
const uploadedName = (picture: string): string => `up_${hashOf(picture).slice(0, 24)}`;

function hashOf(content: Buffer | string): string {
  return createHash('sha256').update(content).digest('hex');
}

function faceOf({ id, avatar }: Persona): Face | undefined {
  if (!avatar || 'url' in avatar) return undefined;
  if ('png' in avatar) {
    const name = uploadedName(avatar.picture);
    return {
      personaId: id,
      version: name,
      read: async () => ({ name, format: 'png', bytes: Buffer.from(avatar.png) }),
    };
  }
  const { file } = avatar;
  async function read(): ReturnType<Face['read']> {
    const bytes = await readFile(file);
    const name = `${id.replace(/\W/g, '_').slice(0, 21)}_${hashOf(bytes).slice(0, 10)}`;
    return { name, bytes, format: extname(file).slice(1).toLowerCase().replace('jpg', 'jpeg') };
  }
  return { personaId: id, version: versionOf(file), read };
}

/**
 * A webhook takes an avatar only as a public address, and a self-hosted bot often has none. So each picture becomes an
 * emoji of the application, which Discord's CDN serves to anyone.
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

  async function host({ personaId, version, read }: Face, existing: APIEmoji[]): Promise<void> {
    const { name, format, bytes } = await read();
    if (bytes.length > MAX_EMOJI_BYTES) {
      throw new CoterieError(`The avatar of ${personaId} is over 256 KB. Shrink it, or set COTERIE_PUBLIC_URL.`);
    }
    const known = existing.find((emoji) => emoji.name === name);
    if (!known && UPLOADED.test(name) && existing.length >= MOST_FOR_SPACES)
      throw new CoterieError('The application has nearly all the emojis that Discord allows. Set COTERIE_PUBLIC_URL.');
    const { id } = known ?? (await upload(name, `data:image/${format};base64,${bytes.toString('base64')}`));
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
    async keepOnly(stored): Promise<void> {
      const uploaded = (await list()).filter(({ name }) => UPLOADED.test(name ?? ''));
      const kept = new Set(uploaded.length > 0 ? (await stored()).map(uploadedName) : []);
      for (const { id, name } of uploaded.filter((emoji) => !kept.has(emoji.name ?? ''))) {
        await api.bot.delete(`${await route()}/${id}`);
        urls.delete(name ?? '');
        dueAt.delete(name ?? '');
      }
    },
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
