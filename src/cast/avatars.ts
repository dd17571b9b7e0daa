import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { extname } from 'node:path';
import type { Cast, Persona } from '../domain/cast.js';

/** Its artwork is CC0, so no credit is owed wherever a face appears. */
const GENERATED_FACES = 'https://api.dicebear.com/9.x/lorelei/png';

const versions = new Map<string, { stamp: string; version: string }>();

/** A public address for a persona's face, which is the only form that Discord and Slack take with a message. */
export function avatarUrl(persona: Persona, publicUrl: string | undefined): string {
  const { avatar, id, colour } = persona;
  if (avatar && 'url' in avatar) return avatar.url;
  if (avatar && publicUrl) {
    const served = `${publicUrl.replace(/\/$/, '')}/avatars`;
    if ('picture' in avatar) return `${served}/cards/${avatar.picture}.png`;
    return `${served}/${encodeURIComponent(id)}${extname(avatar.file).toLowerCase()}?v=${versionOf(avatar.file)}`;
  }
  // The id is hashed because it may be a name that the operator would not share with a third party.
  const query = new URLSearchParams({ seed: shortHash(id), backgroundColor: colour.slice(1), size: '256' });
  return `${GENERATED_FACES}?${query}`;
}

/** The file that an address from `avatarUrl` serves. Where casts share a persona's id, the version tells them apart. */
export function avatarFile(casts: readonly Cast[], personaId: string, version: unknown): string | undefined {
  const files = casts
    .flatMap(({ personas }) => personas)
    .flatMap(({ id, avatar }) => (id === personaId && avatar && 'file' in avatar ? avatar.file : []));
  return files.find((file) => versionOf(file) === version) ?? files[0];
}

/** The platforms cache an image by its address, so a new image needs a new one. */
export function versionOf(file: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(file);
    const stamp = `${ino} ${size} ${ctimeMs}`;
    const known = versions.get(file);
    const version = known?.stamp === stamp ? known.version : shortHash(readFileSync(file));
    versions.set(file, { stamp, version });
    return version;
  } catch {
    // The image may have been deleted since the cast was loaded, and the reply must still be posted.
    return shortHash(file);
  }
}

function shortHash(content: Buffer | string): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 8);
}
