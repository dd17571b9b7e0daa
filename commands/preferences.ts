// A person's own preferences, as `/memory` lists and corrects them and as `/why` reports them.

import type { Decision } from '../src/domain/decision.js';
import { UsageError } from '../src/domain/errors.js';
import { REPLY_LENGTHS } from '../src/domain/feedback.js';
import { toId } from '../src/domain/names.js';
import { loadRecord, type Stated, saveWish, type Whose } from '../src/features/learning/people/record.js';
import { estimateTaste } from '../src/features/learning/people/taste.js';
import { loadMember } from '../src/store/spaces.js';
import { plain } from '../src/text/format.js';
import type { Context } from './shared/command.js';
import { nameOf, requirePersona } from './shared/options.js';

export const PREFERENCE_ACTIONS = ['favourite', 'avoid', 'tone', 'length'] as const;
type Action = (typeof PREFERENCE_ACTIONS)[number];

export function isPreferenceAction(action: string): action is Action {
  return PREFERENCE_ACTIONS.some((one) => one === action);
}

const CHOICES = { tone: ['gentle', 'balanced', 'direct', 'challenging'], length: REPLY_LENGTHS } as const;
const NOTHING = ['none', 'nobody', 'any', 'usual'];

export type Preference = Pick<Stated, 'kind' | 'value'>;

function whoseOf({ place, channel, cast, actor }: Context): Whose {
  return { place, channel, cast: cast.id, person: actor.id };
}

/** Those that count in this channel. */
export async function preferencesOf(context: Context): Promise<Preference[]> {
  const { core, cast, settings } = context;
  const record = await loadRecord(core, whoseOf(context), core.policy.learning && settings.flags.learning);
  const { favourite, avoided, tone, length } = estimateTaste(record, cast).taste;
  const values = { favourite: [favourite], avoided, tone: [tone], length: [length] };
  return (['favourite', 'avoided', 'tone', 'length'] as const).flatMap((kind) =>
    values[kind].flatMap((value) => (value ? { kind, value } : [])),
  );
}

export function describePreference({ cast, t }: Context, { kind, value }: Preference): string {
  return t(`preference.${kind}`, {
    value: kind === 'favourite' || kind === 'avoided' ? plain(nameOf(cast, value)) : value,
  });
}

export function withdrawPreference(context: Context, preference: Preference): Promise<void> {
  return saveWish(context.core, whoseOf(context), { ...preference, withdrawn: true });
}

/** `typed` is a persona, a tone or a length, or a word for none. */
export async function setPreference(context: Context, action: Action, typed: string): Promise<void> {
  const { core, space, cast, actor, t } = context;
  if ((await loadMember(core.store, space.id, actor.id)).optedOut) throw new UsageError(t('preference.optedOut'));
  const kind = action === 'avoid' ? 'avoided' : action;
  const current = await preferencesOf(context);
  if (NOTHING.includes(toId(typed))) {
    const held = kind === 'avoided' ? current.filter((one) => one.kind === kind) : [{ kind, value: '' }];
    for (const preference of held) await withdrawPreference(context, preference);
    return;
  }
  const choices: readonly string[] | undefined = kind === 'tone' || kind === 'length' ? CHOICES[kind] : undefined;
  if (choices && !choices.includes(toId(typed)))
    throw new UsageError(t('preference.choices', { choices: choices.join(', ') }));
  const value = choices ? toId(typed) : requirePersona(cast, typed).id;
  // A persona cannot be both their favourite and avoided.
  const opposite = current.find((one) => one.value === value && one.kind !== kind && !choices);
  if (opposite) await withdrawPreference(context, opposite);
  await saveWish(core, whoseOf(context), { kind, value, withdrawn: false });
}

/** The preferences that counted in a turn, besides one that chose the speaker, which its reason gives. */
export function preferenceLines(context: Context, { guidance, tone, speakers }: Decision): string[] {
  const personal = guidance?.personal;
  if (!personal) return [];
  const kept = personal.avoided.filter((id) => !speakers.some(({ persona }) => persona === id));
  const counted: Preference[] = [
    ...kept.map((value) => ({ kind: 'avoided' as const, value })),
    ...(personal.tone === tone ? [{ kind: 'tone' as const, value: tone }] : []),
    ...(personal.length ? [{ kind: 'length' as const, value: personal.length }] : []),
  ];
  return counted.map((one) => context.t('preference.counted', { preference: describePreference(context, one) }));
}
