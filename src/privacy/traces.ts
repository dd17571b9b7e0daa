import type { Room } from '../domain/channel.js';
import type { Course } from '../domain/conversation.js';
import { turnKey } from '../domain/turn.js';
import type { Store } from '../store/store.js';

/** Context carried into a stage may quote anyone, so it goes too. */
export function courseWithout(course: Course, people: readonly string[]): Course {
  return { ...course, arrival: null, trails: course.trails.filter(({ person }) => !people.includes(person)) };
}

/** Changes a channel's room, and the room and course that a turn in progress there will leave behind. */
export async function reviseRoom(
  store: Store,
  id: string,
  change: (room: Room) => Room,
  changeCourse: (course: Course) => Course = (course) => course,
): Promise<void> {
  for (;;) {
    const channel = await store.channels.get(id);
    if (!channel) return;
    const turn = await store.turns.get(turnKey(id, channel.turns + 1));
    const { turns, roomRevision } = channel;
    if (turn?.after) {
      const revised = { room: change(turn.after.room), course: changeCourse(turn.after.course) };
      const after = { ...turn.after, ...revised, roomRevision: turn.after.roomRevision + 1 };
      await store.turns.patch({ id: turn.id }, { after });
    }
    const changes = { room: change(channel.room), roomRevision: roomRevision + 1 };
    if (await store.channels.patch({ id, turns, roomRevision }, changes)) return;
  }
}

/** Takes people out of what routing remembers of a channel. */
export function leaveRoom(store: Store, channel: string, people: readonly string[]): Promise<void> {
  const without = (room: Room): Room => ({
    ...room,
    people: room.people.filter(({ id }) => !people.includes(id)),
    recentAuthors: room.recentAuthors.filter((id) => !people.includes(id)),
    exchanges: room.exchanges.filter(({ person }) => !people.includes(person)),
  });
  return reviseRoom(store, channel, without, (course) => courseWithout(course, people));
}
