import { isDeepStrictEqual } from 'node:util';
import {
  ApplicationIntegrationType,
  InteractionContextType,
  Locale,
  ApplicationCommandOptionType as OptionType,
  Routes,
} from 'discord.js';
import { z } from 'zod';
import type { CommandSpec, OptionSpec } from '../../../src/domain/command.js';
import { messageOf } from '../../../src/domain/errors.js';
import { SECOND } from '../../../src/domain/time.js';
import { clip } from '../../../src/text/format.js';
import { translated, translator } from '../../../src/text/messages.js';
import { within } from '../../../src/util/async.js';
import type { Context } from '../api.js';

const MAX_DESCRIPTION = 100;
const PATIENCE = 10 * SECOND;

const OPTION_TYPES: Record<OptionSpec['type'], OptionType> = {
  word: OptionType.String,
  text: OptionType.String,
  integer: OptionType.Integer,
  person: OptionType.User,
  role: OptionType.Role,
  file: OptionType.Attachment,
};

/** A command, subcommand or option. Parsing fills in what Discord leaves out and drops what it adds. */
const Definition = z.object({
  name: z.string(),
  description: z.string(),
  description_localizations: z
    .record(z.string(), z.string())
    .nullish()
    .transform((texts) => texts ?? {}),
  type: z.number().default(1),
  required: z.boolean().default(false),
  autocomplete: z.boolean().default(false),
  choices: z.array(z.object({ name: z.string(), value: z.union([z.string(), z.number()]) })).default([]),
  min_value: z.number().nullable().default(null),
  max_value: z.number().nullable().default(null),
  get options() {
    return z.array(Definition).default([]);
  },
});
type Definition = z.input<typeof Definition>;

/** Discord shows each person the description in the language of their own client. */
function described(english: string): Pick<Definition, 'description' | 'description_localizations'> {
  const texts = Object.values(Locale)
    .map((locale) => [locale, translated(translator(locale), english)] as const)
    .filter(([, text]) => text !== english)
    .map(([locale, text]) => [locale, clip(text, MAX_DESCRIPTION)]);
  return {
    description: clip(english, MAX_DESCRIPTION),
    ...(texts.length > 0 && { description_localizations: Object.fromEntries(texts) }),
  };
}

function optionOf({ name, description, type, required, choices, min, max, suggests }: OptionSpec): Definition {
  const integer = type === 'integer';
  return {
    name,
    ...described(description),
    type: OPTION_TYPES[type],
    required,
    choices: choices?.map((choice) => ({ name: choice, value: integer ? Number(choice) : choice })),
    autocomplete: suggests && !choices,
    ...(integer && { min_value: min, max_value: max }),
  };
}

function commandOf(name: string, { description, options }: CommandSpec): Definition {
  const requiredFirst = options.toSorted((a, b) => Number(b.required ?? false) - Number(a.required ?? false));
  return { name, ...described(description), options: requiredFirst.map(optionOf) };
}

/** None is hidden from those without Manage Server, because a space can name admins of its own. */
function definitionsOf(specs: readonly CommandSpec[]): Definition[] {
  const commands = new Map<string, Definition>();
  for (const spec of specs) {
    const [name = '', subcommand] = spec.name.split(' ');
    if (subcommand) {
      const siblings = commands.get(name)?.options ?? [];
      const options = [...siblings, { ...commandOf(subcommand, spec), type: OptionType.Subcommand }];
      const description = clip(options.map((option) => option.name).join(', '), MAX_DESCRIPTION);
      commands.set(name, { name, description, options });
    } else {
      commands.set(name, commandOf(name, spec));
    }
  }
  return [...commands.values()];
}

function comparable(definitions: unknown): unknown {
  const parsed = z.array(Definition).safeParse(definitions);
  return parsed.data?.sort((a, b) => a.name.localeCompare(b.name));
}

/** A failure is reported and no more: the cast can talk without commands, and the earlier ones still work. */
export async function registerCommands(context: Context, specs: readonly CommandSpec[]): Promise<void> {
  const { api, monitor, application } = context;

  async function update(): Promise<void> {
    const route = Routes.applicationCommands((await application()).id);
    const wanted = definitionsOf(specs);
    const query = new URLSearchParams({ with_localizations: 'true' });
    if (isDeepStrictEqual(comparable(await api.bot.get(route, { query })), comparable(wanted))) return;
    const reach = {
      contexts: [InteractionContextType.Guild, InteractionContextType.BotDM],
      integration_types: [ApplicationIntegrationType.GuildInstall],
    };
    await api.bot.put(route, { body: wanted.map((command) => ({ ...command, ...reach })) });
  }

  try {
    await within(PATIENCE, update());
  } catch (error) {
    const text = `Restart Coterie: the slash commands could not be registered. The cause: ${messageOf(error)}`;
    monitor.alert('discord-commands', text);
  }
}
