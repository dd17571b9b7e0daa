import type { Answer } from '../src/domain/command.js';
import { exportPerson } from '../src/export/export.js';
import { activeArchetype, listArchetypes } from '../src/features/learning/records.js';
import { forgetPerson, optOut } from '../src/privacy/eraser.js';
import { participantIn } from '../src/routing/input.js';
import { changeMember, loadMember, retentionOf } from '../src/store/spaces.js';
import { plain } from '../src/text/format.js';
import { inEnglish } from '../src/text/messages.js';
import { type Context, defineCommand } from './shared/command.js';
import { openConversation } from './shared/conversation.js';
import { bullets, paragraphs, typed } from './shared/format.js';

/** Describes their latest archetype: from the open conversation here, or else from one that has been analysed. */
async function archetypeOf(context: Context): Promise<string> {
  const { core, space, actor, t } = context;
  const open = await openConversation(context);
  const matched = open && participantIn(open.course, actor.id).portrait?.matched;
  const latest = { orderBy: ['storedAt'], descending: true, limit: 20 } as const;
  const earlier = await core.store.experiences.find({ space: space.id, person: actor.id }, latest);
  const found = matched ? { cast: context.cast.id, archetype: matched } : earlier.find(({ archetype }) => archetype);
  const archetypes = found ? await listArchetypes(core.store, space.id, await core.casts.of(space, found.cast)) : [];
  const archetype = activeArchetype(archetypes, found?.archetype ?? null);
  if (!archetype) return t('privacy.noArchetype');
  const signs = archetype.signs.length > 0 ? ` (${plain(archetype.signs.join('; '))})` : '';
  return t('privacy.archetype', { archetype: `**${plain(archetype.name)}**${signs}` });
}

async function explain(context: Context): Promise<Answer> {
  const { core, space, actor, t } = context;
  const { optedOut } = await loadMember(core.store, space.id, actor.id);
  const days = retentionOf(core.policy, space);
  const [opt, line] = optedOut ? (['optIn', 'privacy opt-in'] as const) : (['optOut', 'privacy opt-out'] as const);
  const url = core.policy.privacyUrl;
  return {
    text: paragraphs(
      `**${t('privacy.heading')}**`,
      bullets([
        days === null ? t('privacy.keptUntilErased') : t('privacy.keptForDays', { days }),
        t('privacy.keptNotes', { memory: typed(context, 'memory') }),
        t('privacy.keptLearning'),
        t('privacy.keptTalk'),
        t('privacy.keptBond'),
      ]),
      await archetypeOf(context),
      t('privacy.model'),
      url && t('privacy.policy', { url }),
      optedOut && `${t('privacy.isOptedOut')} ${t('privacy.optedOutMeans')}`,
      bullets([
        t(`privacy.${opt}`, { command: typed(context, line) }),
        t('privacy.download', { command: typed(context, 'privacy download') }),
        t('privacy.erase', { command: typed(context, 'forget') }),
      ]),
    ),
    buttons: [
      { label: t(`privacy.${opt}Button`), line },
      { label: t('privacy.downloadButton'), line: 'privacy download' },
      { label: t('privacy.eraseButton'), line: 'forget' },
    ],
  };
}

export const privacy = defineCommand({
  name: 'privacy',
  description: inEnglish('command.privacy'),
  access: 'anyone',
  works: 'always',
  options: [
    {
      name: 'action',
      description: inEnglish('command.privacy.action'),
      type: 'word',
      choices: ['opt-out', 'opt-in', 'download'],
    },
  ],
  examples: ['privacy', 'privacy opt-out', 'privacy download'],
  async run(context, { action }) {
    const { core, space, actor, platform, t } = context;
    switch (action) {
      case undefined:
        return explain(context);
      case 'opt-out':
        await optOut(core, { space: space.id, person: actor.id });
        return {
          text: t('privacy.optedOut', { means: t('privacy.optedOutMeans'), forget: typed(context, 'forget') }),
        };
      case 'opt-in':
        await changeMember(core.store, space.id, actor.id, { optedOut: false });
        return { text: t('privacy.optedIn') };
      case 'download':
        return {
          text: t('privacy.copy'),
          files: await exportPerson(core, { space: space.id, person: actor.id }, platform.maxFileBytes),
        };
    }
  },
});

export const forget = defineCommand({
  name: 'forget',
  description: inEnglish('command.forget'),
  details: inEnglish('command.forget.details'),
  access: 'anyone',
  works: 'always',
  options: [{ name: 'confirm', description: inEnglish('command.forget.confirm'), type: 'word', choices: ['confirm'] }],
  examples: ['forget', 'forget confirm'],
  async run(context, { confirm }) {
    const { core, space, actor, t } = context;
    if (!confirm) {
      return {
        text: paragraphs(
          t('forget.warning'),
          t('forget.reach'),
          t('forget.how', { confirm: typed(context, 'forget confirm'), download: typed(context, 'privacy download') }),
        ),
        buttons: [{ label: t('forget.button'), line: 'forget confirm', danger: true }],
      };
    }
    const erased = await forgetPerson(core, { space: space.id, person: actor.id }, context.at);
    return {
      text: paragraphs(t('forget.done', { count: erased }), t('forget.reach')),
    };
  },
});
