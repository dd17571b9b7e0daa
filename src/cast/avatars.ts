import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { extname } from 'node:path';
import type { Persona } from '../domain/cast.js';

/** Its artwork is CC0, so no credit is owed wherever a face appears. */
const GENERATED_FACES = 'https://api.dicebear.com/9.x/lorelei/png';

const versions = new Map<string, string>();

/** A public address for a persona's face, which is the only form that Discord and Slack take with a message. */
export function avatarUrl(persona: Persona, publicUrl: string | undefined): string {
  const { avatar, id, colour } = persona;
  if (avatar && 'url' in avatar) return avatar.url;
  if (avatar && 'file' in avatar && publicUrl) {
    const file = encodeURIComponent(id) + extname(avatar.file).toLowerCase();
    return `${publicUrl.replace(/\/$/, '')}/avatars/${file}?v=${versionOf(avatar.file)}`;
  }
  // The id is hashed because it may be a name that the operator would not share with a third party.
  const query = new URLSearchParams({ seed: shortHash(id), backgroundColor: colour.slice(1), size: '256' });
  return `${GENERATED_FACES}?${query}`;
}

/** The platforms cache an image by its address, so a new image needs a new one. */
function versionOf(file: string): string {
  const version = versions.get(file) ?? shortHash(contentOf(file));
  versions.set(file, version);
  return version;
}

function contentOf(file: string): Buffer | string {
  try {
    return readFileSync(file);
  } catch {
    // An image deleted since the cast was loaded costs a face, not a reply.
    return file;
  }
}

function shortHash(content: Buffer | string): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 8);
}
