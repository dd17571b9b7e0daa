import { z } from 'zod';
import { LENGTHS, type Length, Lore } from './cast.js';
import type { OptionSpec } from './command.js';
import { Colour, Id, Line, listOf, numberBetween, oneOf, Prose, section, YesOrNo } from './fields.js';
import { LIMITS } from './limits.js';
import { nameFault } from './names.js';
import { Grants } from './tools.js';

type CommandOption = Pick<OptionSpec, 'description' | 'type' | 'choices'>;

interface Setting<Value> {
  /** Reads and checks the value as a person types it, in a persona's file or in a command. */
  schema: z.ZodType<Value>;
  default: Value;
}

interface EditableSetting<Value> extends Setting<Value> {
  /** Its type in a space's row. It has no limits, so that the row still opens after `schema` is made stricter. */
  stored: z.ZodType<Value>;
  /** Offers it in `/persona add` and `/persona edit`. */
  option: CommandOption | undefined;
}

/** A setting that only a persona's file can give. */
function fileOnly<Value>(schema: z.ZodType<Value>, fallback: NoInfer<Value>): Setting<Value> {
  return { schema, default: fallback };
}

/** A setting that a space's admins can also change, for their space. */
function editable<Value>(
  schema: z.ZodType<Value>,
  fallback: NoInfer<Value>,
  stored: z.ZodType<NoInfer<Value>>,
  option?: CommandOption,
): EditableSetting<Value> {
  return { schema, default: fallback, stored, option };
}

/** Null leaves it to the operator's settings. */
function orDefault<Value>(schema: z.ZodType<Value>): z.ZodType<Value | null> {
  return z.preprocess((value) => (/^\s*default\s*$/i.test(String(value)) ? null : value), schema.nullable());
}

const Name = Line.pipe(
  z.string().superRefine((name, context) => {
    const fault = nameFault(name);
    if (fault) context.addIssue(fault);
  }),
);

const Examples = listOf(Line, /\n/).refine(
  ({ length }) => length <= LIMITS.examples,
  `holds over ${LIMITS.examples} messages. Keep the most varied.`,
);

const LoreEntrySettings = section({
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

export const LoreSettings = section({
  depth: numberBetween(1, LIMITS.loreDepth).transform(Math.round),
  tokens: numberBetween(1, LIMITS.loreTokens),
  entries: z.array(LoreEntrySettings, 'must be a list, with a dash before each entry.'),
}).transform((settings) => Lore.parse(settings));

const Sample = section({ message: Line, reply: Line }).pipe(
  z.object({ message: z.string('is missing.'), reply: z.string('is missing.') }),
);

const Samples = z.array(Sample, 'must be a list, with a dash before each "message".').max(5, 'may be five at most.');

/**
 * Every setting of a persona. An entry here is a key of a persona's file, a field of `Persona` and its default. An
 * `editable` one is also part of a space's stored edit, and can be an option of the persona commands.
 */
const SETTINGS = {
  /** Acceptable to every platform as a display name. Required, so its default is never used. */
  name: editable(Name, '', z.string()),
  aliases: editable(listOf(Line), [], z.array(z.string())),
  role: editable(Id, 'companion', z.string(), {
    description: 'Their part in the cast, such as coach or skeptic',
    type: 'word',
  }),
  brings: editable(Line, '', z.string(), { description: 'What they bring, in a few words', type: 'text' }),
  topics: editable(listOf(Line), [], z.array(z.string()), {
    description: 'What they are good at, separated by commas',
    type: 'text',
  }),
  talkativeness: editable(numberBetween(0, 1), 0.5, z.number(), {
    description: 'How readily they speak, from 0 to 1',
    type: 'word',
  }),
  /** A web address or a path, as typed. `Persona.avatar` is the image that it leads to. */
  avatar: fileOnly(Line, ''),
  /** `#rrggbb`. `newPersona` picks the default from the id. */
  colour: fileOnly(Colour, ''),
  safe: editable(YesOrNo, true, z.boolean(), {
    description: 'Whether they may speak unasked to someone in distress',
    type: 'word',
    choices: ['yes', 'no'],
  }),
  length: editable<Length>(oneOf(LENGTHS), 'usual', z.enum(LENGTHS), {
    description: 'How much they write',
    type: 'word',
    choices: LENGTHS,
  }),
  /** Posted as it is, to open the scene. */
  greeting: editable(Prose, '', z.string(), { description: 'What they say to open the scene', type: 'text' }),
  /** Short stage actions: "taps the table". */
  actions: fileOnly(listOf(Line), []),
  /** Messages that they are the right one to answer. */
  examples: fileOnly(Examples, []),
  /** Short exchanges in their voice, which a small model is shown. */
  samples: fileOnly(Samples, []),
  model: editable(orDefault(Line), null, z.string().nullable(), {
    description: 'One of the models on offer, or "default"',
    type: 'word',
  }),
  temperature: editable(orDefault(numberBetween(0, 2)), null, z.number().nullable(), {
    description: 'How freely they write, from 0 to 2, or "default"',
    type: 'word',
  }),
  /** The name of one of the speech model's voices. */
  speech: editable(orDefault(Line), null, z.string().nullable(), {
    description: 'Their voice in spoken replies, such as onyx, or "default"',
    type: 'word',
  }),
  /** Built-in tools and MCP servers, by name. */
  tools: editable(Grants, [], z.array(z.string()), {
    description: 'The tools that they may use, separated by commas, or "none"',
    type: 'text',
  }),
  /** A muted persona says nothing, even when addressed. */
  muted: editable(YesOrNo, false, z.boolean()),
  /** The voice is a stranger's text, from a character card, so prompts show it as a quotation. */
  imported: fileOnly(YesOrNo, false),
  lore: fileOnly<Lore | null>(LoreSettings, null),
};

type Settings = typeof SETTINGS;
type EditableSettings = {
  [Key in keyof Settings as Settings[Key] extends { stored: unknown } ? Key : never]: Settings[Key];
};
type Column<Table, Field extends string> = { [Key in keyof Table]: Table[Key][Field & keyof Table[Key]] };

/** One field of each entry, by the entry's key. */
function column<Table extends object, Field extends string>(table: Table, field: Field): Column<Table, Field> {
  return Object.fromEntries(Object.entries(table).map(([key, entry]) => [key, entry[field]])) as Column<Table, Field>;
}

const EDITABLE = Object.fromEntries(
  Object.entries(SETTINGS).filter(([, entry]) => 'stored' in entry),
) as EditableSettings;

export type PersonaSettings = Column<Settings, 'default'>;
export const SETTING_DEFAULTS: PersonaSettings = column(SETTINGS, 'default');
export const SETTING_SCHEMAS = column(SETTINGS, 'schema');
export const EDITABLE_SCHEMAS = column(EDITABLE, 'schema');
export const STORED_SCHEMAS = column(EDITABLE, 'stored');
export const SETTING_OPTIONS = Object.entries(EDITABLE).flatMap(([name, { option }]) =>
  option ? { name: name as keyof EditableSettings, ...option } : [],
);
