import type { Core } from '../../core/core.js';
import type { JobKind } from '../../core/feature.js';
import { localeOf } from '../../core/locale.js';
import type { Cast, Persona } from '../../domain/cast.js';
import { PlatformError } from '../../domain/errors.js';
import { postKey } from '../../domain/place.js';
import type { Space } from '../../domain/space.js';
import { DAY, HOUR, MINUTE, SECOND } from '../../domain/time.js';
import type { Post } from '../../ports/platform.js';
import { loadChannel, serves } from '../../store/channels.js';
import { loadSpace } from '../../store/spaces.js';
import { dateAndTime } from '../../text/dates.js';
import { keepPost } from '../../turn/unprompted.js';
import type { Reminder } from './schemas.js';

/** A worker gives up on a post well before its claim runs out, and another may try. */
const CLAIM = 15 * SECOND;
const POST_TIMEOUT = 10 * SECOND;
/** Our clock and the platform's need not agree. */
const CLOCK_MARGIN = 5 * SECOND;
const LATE = 10 * MINUTE;
/** Where the cast may not post, it tries each hour for this long. */
const HELD_FOR = 30 * DAY;

function messageId({ channel, id, storedAt }: Reminder): string {
  return `${channel}/reminder/${id}/${storedAt}`;
}

/** A persona who has left the cast still keeps their word. */
function speakerOf({ casts }: Core, cast: Cast, { persona: id, personaName: name }: Reminder): Persona {
  const standIn = casts.original(null).personas[0] as Persona;
  return cast.personas.find((persona) => persona.id === id) ?? { ...standIn, id, name, avatar: null };
}

/** The same on every attempt, so that an earlier one can be found in the channel. */
async function postOf(core: Core, reminder: Reminder, space: Space, cast: Cast, sentAt: number): Promise<Post> {
  const { place, person, personName, text, dueAt } = reminder;
  const { t, timeZone, language } = await localeOf(core, space, place, person);
  const late = sentAt - dueAt > LATE ? ` ${t('reminders.late', { time: dateAndTime(dueAt, timeZone, language) })}` : '';
  const persona = speakerOf(core, cast, reminder);
  const ping = { id: person, name: personName };
  return { key: messageId(reminder), persona, text: `${text}${late}`, kind: 'reply', ping };
}

async function postOnce(core: Core, reminder: Reminder, post: Post): Promise<string> {
  const { place, sentAt } = reminder;
  const platform = core.platform(place.platform);
  const signal = AbortSignal.timeout(POST_TIMEOUT);
  for (const id of sentAt === null ? [] : await platform.findPosts(place, post, sentAt - CLOCK_MARGIN)) {
    const link = await core.store.posts.get(postKey(place, id));
    if (!link || link.message === post.key) return id;
  }
  try {
    signal.throwIfAborted();
    return await platform.post(place, post, signal);
  } catch (error) {
    throw signal.aborted ? new PlatformError('unsure', 'A reminder took too long to post.') : error;
  }
}

async function hold({ store, clock }: Core, { id, dueAt }: Reminder): Promise<void> {
  const now = clock.now();
  await (now - dueAt > HELD_FOR
    ? store.reminders.delete({ id })
    : store.reminders.patch({ id }, { tryAt: now + HOUR, sentAt: null }));
}

/** It needs neither the model nor the channel's lease, so no turn can hold it up. */
async function deliver(core: Core, id: string): Promise<void> {
  const { store, clock, monitor } = core;
  const now = clock.now();
  const reminder = await store.reminders.get(id);
  if (!reminder || reminder.tryAt > now) return;
  const sentAt = reminder.sentAt ?? now;
  if (!(await store.reminders.patch({ id, tryAt: reminder.tryAt }, { tryAt: now + CLAIM, sentAt }))) return;

  const { place, channel, platform } = reminder;
  const [space, { settings }] = await Promise.all([loadSpace(store, reminder.space), loadChannel(core, place)]);
  if (settings.mode === 'off' || !serves(core.policy, place)) return hold(core, reminder);
  const cast = await core.casts.of(space, reminder.cast);
  const post = await postOf(core, reminder, space, cast, sentAt);
  try {
    await keepPost(core, { place, cast, person: reminder.person }, post, [await postOnce(core, reminder, post)]);
  } catch (error) {
    if (!(error instanceof PlatformError)) throw error;
    if (error.outcome === 'unsure') return monitor.event('postUnsure', { platform, cause: error.message });
    monitor.alert(`refused/${channel}`, `A reminder could not be posted in ${channel}. ${error.message}`);
    return hold(core, reminder);
  }
  monitor.event('reminderPosted', { platform, ms: clock.now() - reminder.dueAt });
  // It was erased meanwhile, so its copy must go too.
  if ((await store.reminders.delete({ id })) === 0) await store.messages.delete({ id: post.key });
}

/** Each platform has its own queue, so a worker takes only what it can post. */
export function reminderJobs(core: Core, platform: string): JobKind {
  const { store, clock } = core;
  return {
    queue: `reminders-${platform}`,
    concurrency: 4,
    run: (id) => deliver(core, id),
    due: () => store.reminders.distinct('id', { platform, tryAt: { lte: clock.now() } }),
    setAside: async (id) => void (await store.reminders.patch({ id }, { tryAt: clock.now() + DAY })),
    restore: async (id) => void (await store.reminders.patch({ id }, { tryAt: clock.now() })),
  };
}
