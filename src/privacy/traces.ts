import type { Room } from '../domain/channel.js';
import type { Course } from '../domain/conversation.js';
import { turnKey } from '../domain/turn.js';
import type { Store } from '../store/store.js';

export function roomWithout(room: Room, people: readonly string[]): Room {
  return {
    ...room,
    people: room.people.filter(({ id }) => !people.includes(id)),
    recentAuthors: room.recentAuthors.filter((id) => !people.includes(id)),
    exchanges: room.exchanges.filter(({ person }) => !people.includes(person)),
  };
}

/** Context carried into a stage may quote anyone, so it goes too. */
export function courseWithout(course: Course, people: readonly string[]): Course {
  return { ...course, arrival: null, trails: course.trails.filter(({ person }) => !people.includes(person)) };
}

/** Changes a channel's room, and the copy that a turn in progress will leave behind. */
export async function reviseRoom(store: Store, id: string, change: (room: Room) => Room): Promise<void> {
  for (;;) {
    const channel = await store.channels.get(id);
    if (!channel) return;
    const turn = await store.turns.get(turnKey(id, channel.turns + 1));
    if (turn?.after)
      await store.turns.patch({ id: turn.id }, { after: { ...turn.after, room: change(turn.after.room) } });
    if (await store.channels.patch({ id, turns: channel.turns }, { room: change(channel.room) })) return;
  }
}
