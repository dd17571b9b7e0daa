import { localeOf } from '../src/core/locale.js';
import { UsageError } from '../src/domain/errors.js';
import { foldName } from '../src/domain/names.js';
import type { Space } from '../src/domain/space.js';
import { issueLink, LINK_MINUTES, SESSION_HOURS } from '../src/store/dashboard-tokens.js';
import { retentionOf, reviseSpace } from '../src/store/spaces.js';
import { clip, plain } from '../src/text/format.js';
import { LANGUAGES, supportedLanguage } from '../src/text/messages.js';
import { clockTime, describeZone, timeZoneNamed } from '../src/text/zones.js';
import { type Context, defineCommand } from './shared/command.js';
import { bullets, paragraphs } from './shared/format.js';
import { addAndRemove, describePeople, describeRoles, requireId } from './shared/options.js';

const LONGEST_RESOURCES = 1000;

function resourcesFrom(text: string): string | null {
  if (text.length > LONGEST_RESOURCES) {
    throw new UsageError(`The resources are over the limit of ${LONGEST_RESOURCES} characters. Shorten them.`);
  }
  return text.toLowerCase() === 'default' ? null : text;
}

function timeZoneFrom(text: string): string | null {
  const zone = text.toLowerCase() === 'default' ? null : timeZoneNamed(text);
  if (zone !== undefined) return zone;
  throw new UsageError(
    `"${clip(text, 40)}" is not a time zone. Give a name such as Europe/Lisbon or Asia/Kolkata, or whole hours as in UTC+2.`,
  );
}

function languageName(code: string, inLanguage = code): string {
  return new Intl.DisplayNames([inLanguage], { type: 'language' }).of(code) ?? code;
}

/** By its code, or by its name in itself or in English. */
function languageFrom(text: string): string | null {
  if (text.toLowerCase() === 'default') return null;
  const named = (code: string): boolean =>
    [languageName(code), languageName(code, 'en')].some((name) => foldName(name) === foldName(text));
  const language = supportedLanguage(text) ?? LANGUAGES.find(named);
  if (language) return language;
  throw new UsageError(
    `Coterie has no texts in "${clip(text, 40)}". Choose one of ${LANGUAGES.join(', ')}, or default. The personas answer in any language.`,
  );
}

async function describe(context: Context, space: Space): Promise<string> {
  const resources = space.resources ?? context.cast.crisis.resources;
  const days = retentionOf(context.core.policy, space);
  const capped = days === space.retentionDays ? '' : ', the most that whoever runs this Coterie allows';
  const { core, place, actor, at } = context;
  const { timeZone: theirs, language } = await localeOf(core, space, place, actor.id);
  const zone = space.timeZone ?? theirs;
  const unset = (setting: string | null): string => (setting === null ? ' (the default)' : '');
  return bullets([
    `Time zone${unset(space.timeZone)}: ${plain(describeZone(at, zone))}, where it is ${clockTime(at, zone)}`,
    `Language${unset(space.language)}: ${languageName(language)} (${language})`,
    `Retention: ${days === null ? 'forever' : `${days} days`}${capped}`,
    `Named admins: ${await describePeople(context, space.adminPeople)}`,
    `Admin roles: ${await describeRoles(context, space.adminRoles)}`,
    `Help resources in a crisis${unset(space.resources)}: ${plain(resources)}`,
  ]);
}

export const space = defineCommand({
  name: 'space',
  description: 'See or change the time zone, language, retention, help resources and admins of this space',
  details:
    "Only someone who manages the space on the platform itself can name or remove admins. A shorter retention deletes older messages within the hour. On Slack, the time zone in a person's profile comes first.",
  access: 'admin',
  options: [
    { name: 'retention', description: 'Days to keep what is said', type: 'word', choices: ['forever', '90', '30'] },
    {
      name: 'resources',
      description: 'Where someone in a crisis can get help, or "default"',
      type: 'text',
      byName: true,
    },
    {
      name: 'timezone',
      description: 'The clock that the cast goes by, such as Europe/Lisbon, or "default"',
      type: 'word',
      byName: true,
      suggest: () =>
        ['default', 'UTC', ...Intl.supportedValuesOf('timeZone')].map((value) => ({
          label: value.replaceAll('_', ' '),
          value,
        })),
    },
    {
      name: 'language',
      description: 'The language of Coterie\'s own texts, such as es, or "default"',
      type: 'word',
      byName: true,
      suggest: () => [
        ...LANGUAGES.map((value) => ({ label: languageName(value), value })),
        { label: 'default', value: 'default' },
      ],
    },
    { name: 'add-admin', description: 'Someone who may use admin commands', type: 'person', byName: true },
    { name: 'remove-admin', description: 'Someone who no longer may', type: 'person', byName: true },
    { name: 'add-role', description: 'A role whose members may use admin commands', type: 'role', byName: true },
    { name: 'remove-role', description: 'A role whose members no longer may', type: 'role', byName: true },
  ],
  examples: [
    'space',
    'space timezone Europe/Lisbon',
    'space language es',
    'space retention 30',
    'space add-admin @someone',
    'space resources Call the night line on 555 0100',
  ],
  async run(context, { retention, resources, timezone, language, ...admins }) {
    const namesAdmins = Object.values(admins).some(Boolean);
    if (!(retention || resources || timezone || language || namesAdmins))
      return { text: await describe(context, context.space) };
    if (namesAdmins && !context.actor.managesSpace) {
      throw new UsageError('Only someone who manages this server or workspace can name or remove admins.');
    }
    const changes: Partial<Space> = {};
    if (retention) changes.retentionDays = retention === 'forever' ? null : Number(retention);
    if (resources) changes.resources = resourcesFrom(resources);
    if (timezone) changes.timeZone = timeZoneFrom(timezone);
    if (language) changes.language = languageFrom(language);
    const id = (option: keyof typeof admins): string | undefined => requireId(context, admins[option]);
    const revised = await reviseSpace(context.core.store, context.space.id, ({ adminPeople, adminRoles }) => ({
      ...changes,
      adminPeople: addAndRemove(adminPeople, id('add-admin'), id('remove-admin')),
      adminRoles: addAndRemove(adminRoles, id('add-role'), id('remove-role')),
    }));
    return { text: paragraphs('Saved.', await describe(context, revised)) };
  },
});

const LOOPBACK = /^http:\/\/(127\.[\d.]+|localhost|\[::1\])[:/]/;

export const dashboard = defineCommand({
  name: 'dashboard',
  description: 'Get a link that signs you in to the dashboard of this space',
  details: `The link works once, within ${LINK_MINUTES} minutes, and signs you in for ${SESSION_HOURS} hours.`,
  access: 'admin',
  options: [],
  examples: [],
  async run({ core, space, actor }) {
    const { dashboardUrl } = core.policy;
    if (!dashboardUrl) return { text: 'The program that runs this Coterie does not serve the dashboard.' };
    return {
      text: paragraphs(
        await issueLink(core, dashboardUrl, space.id, actor),
        `It works once, within ${LINK_MINUTES} minutes. Whoever opens it signs in as you, so keep it to yourself.`,
        LOOPBACK.test(dashboardUrl) &&
          'It opens only on the machine where `coterie start` or `coterie web` is running. For a public address, the operator sets `COTERIE_PUBLIC_URL`.',
      ),
    };
  },
});
