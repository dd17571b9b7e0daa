import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { z } from 'zod';
import { ARCHETYPE_KEYS, FORMAT_VERSION, PLAYBOOK_KEYS } from '../../../cast/playbooks.js';
import { messageOf, UsageError } from '../../../domain/errors.js';
import { Line, named, section, YesOrNo } from '../../../domain/fields.js';
import { LIMITS } from '../../../domain/limits.js';
import type { Archetype } from '../schemas.js';

type Profile = Archetype['profile'];

const MOST_FEATURES = 2000;
const FEATURE = /^(-?\d{1,15}):(-?\d{1,9}(?:\.\d{1,20})?)$/;

/** `feature:weight`, with spaces between. */
export function writeProfile({ features, weights }: Profile): string {
  return features.map((feature, index) => `${feature}:${Number(weights[index]?.toFixed(4))}`).join(' ');
}

const ProfileLine = Line.transform((line, context): Profile => {
  const pairs = line.split(' ').map((pair) => FEATURE.exec(pair));
  if (pairs.length > MOST_FEATURES || pairs.includes(null)) {
    context.addIssue('is damaged. Export it again, or remove it and list "cues" instead.');
    return z.NEVER;
  }
  return { features: pairs.map((pair) => Number(pair?.[1])), weights: pairs.map((pair) => Number(pair?.[2])) };
});

/** A cast's playbooks.yaml, with the three keys that only a space has. */
const CurrentYaml = section({
  version: Line,
  archetypes: named(section({ ...ARCHETYPE_KEYS, profile: ProfileLine })),
  playbooks: named(section({ ...PLAYBOOK_KEYS, pinned: YesOrNo, disabled: YesOrNo })),
});

/** Of a file in another format only the version is kept, so that the version is what it is refused for. */
export const SpaceYaml = z.preprocess((file) => {
  const { data } = z.object({ version: z.string() }).safeParse(file);
  return data && Number(data.version) !== FORMAT_VERSION ? data : file;
}, CurrentYaml);
export type SpaceYaml = z.output<typeof SpaceYaml>;

/** Stops just past the limit, so that an endless pipe is refused too. */
export async function readBounded(file: string, stream?: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream ?? createReadStream(file)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > LIMITS.castFileBytes) break;
    }
  } catch (error) {
    throw new UsageError(`${file} cannot be read (${messageOf(error)}). Check that it exists and its permissions.`);
  }
  return Buffer.concat(chunks);
}
