import { basename, extname } from 'node:path';
import { z } from 'zod';
import type { Persona } from '../domain/cast.js';
import { Lore } from '../domain/cast.js';
import { UsageError } from '../domain/errors.js';
import { LIMITS } from '../domain/limits.js';
import { toId } from '../text/names.js';
import { findImage, readText, unfenced } from './files.js';
import { newPersona, overlay, PERSONA_FIELDS, revise } from './persona.js';
import { Colour, Id, ImageUrl, Line, listOf, numberBetween, Prose, section, YesOrNo } from './values.js';
import { type Parsed, parseYaml } from './yaml.js';

const LoreEntry = section({
  keys: listOf(Line),
  also: listOf(Line),
  always: YesOrNo,
  'match-case': YesOrNo,
  priority: z.coerce.number('must be a number.'),
  text: Prose,
})
  .refine(
    ({ text, keys, always }) => text && (always || keys?.length),
    'each need a "text", and "keys" or "always: yes".',
  )
  .transform(({ 'match-case': matchCase, ...entry }) => ({ ...entry, matchCase }));

const LoreSettings = section({
  depth: numberBetween(1, LIMITS.loreDepth).transform(Math.round),
  tokens: numberBetween(1, LIMITS.loreTokens),
  entries: z.array(LoreEntry, 'must be a list, with a dash before each entry.'),
});

const Sample = section({ message: Line, reply: Line }).pipe(
  z.object({ message: z.string('is missing.'), reply: z.string('is missing.') }),
);

const FrontMatter = section({
  id: Id,
  ...PERSONA_FIELDS,
  avatar: Line,
  colour: Colour,
  safe: YesOrNo,
  actions: listOf(Line),
  examples: listOf(Line, /\n/).refine(
    ({ length }) => length <= LIMITS.examples,
    `holds over ${LIMITS.examples} messages. Keep the most varied.`,
  ),
  samples: z.array(Sample, 'must be a list, with a dash before each "message".').max(5, 'may be five at most.'),
  model: Line,
  temperature: numberBetween(0, 2),
  muted: YesOrNo,
  imported: YesOrNo,
  lore: LoreSettings,
});

/** What one file says about a persona. It may leave the rest to the file that it overrides. */
export interface PersonaFile {
  id: string;
  fields: Partial<Persona>;
  where: Parsed<unknown>['where'];
}

export async function readPersonaFile(file: string, folder: string): Promise<PersonaFile> {
  const { frontMatter, body } = splitFrontMatter(file, unfenced(await readText(file)));
  const { values, where } = parseYaml(file, frontMatter, FrontMatter);
  const { id: ownId, avatar: image, lore, ...fields } = values;
  const id = ownId || toId(basename(file, extname(file)));
  if (!id) throw new UsageError(`${file} needs a letter or a digit in its name, which is the persona's id. Rename it.`);
  const avatar = image ? await avatarOf(image, { file, folder, where: where('avatar') }) : undefined;
  return { id, fields: { ...fields, avatar, lore: lore && Lore.parse(lore), voice: body.trim() || undefined }, where };
}

/** The persona that a file describes, on top of the one that it overrides, if any. */
export function personaFrom(file: PersonaFile, source: Persona['source'], overridden: Persona | undefined): Persona {
  const { id, fields, where } = file;
  if (overridden) return revise(overridden, { ...fields, source });
  const { name, voice } = fields;
  if (!name) {
    throw new UsageError(
      `${where()}: this persona has no name. Start the file with three lines: "---", "name: Their Name" and "---". If it is not a persona, move it out of the folder.`,
    );
  }
  if (!voice) throw new UsageError(`${where()}: ${name} has no voice. Describe how they talk below the second "---".`);
  return overlay(newPersona({ id, name, voice, source }), fields);
}

/** The front matter keeps its place, so that its line numbers are the file's. */
function splitFrontMatter(file: string, text: string): { frontMatter: string; body: string } {
  const lines = text.split('\n');
  const isRule = (line = ''): boolean => /^(?:-{3,}|[—–]-?)$/.test(line.trim());
  const start = lines.findIndex((line) => line.trim() !== '');
  if (!isRule(lines[start])) {
    if (!/^\s*(?:name|role|aliases)\s*:/i.test(lines[start] ?? '')) return { frontMatter: '', body: text };
    throw new UsageError(
      `${file}, line ${start + 1}: settings belong between two "---" lines. Add one above this line.`,
    );
  }
  const end = lines.findIndex((line, index) => index > start && isRule(line));
  if (end === -1) {
    throw new UsageError(`${file}, line ${start + 1}: this "---" is never closed. Add another above the voice.`);
  }
  return {
    frontMatter: '\n'.repeat(start + 1) + lines.slice(start + 1, end).join('\n'),
    body: lines.slice(end + 1).join('\n'),
  };
}

async function avatarOf(typed: string, from: Parameters<typeof findImage>[1]): Promise<Persona['avatar']> {
  if (!typed.includes('://')) return { file: await findImage(typed, from) };
  const url = ImageUrl.safeParse(typed);
  if (url.success) return { url: url.data };
  throw new UsageError(`${from.where}: "avatar" ${url.error.issues[0]?.message}`);
}
