import { createCommands } from '../../commands/dispatch.js';
import type { Core } from '../core.js';
import { onReaction } from '../feedback/reactions.js';
import type { Inbox } from '../ports/inbox.js';
import { changePlace, removePlace } from '../privacy/places.js';
import { missedSince, recentPlaces } from '../turns/intake/catch-up.js';
import { inChannelOrder } from '../turns/intake/in-order.js';
import { edit, receive, remove } from '../turns/intake/receive.js';

export function createInbox(core: Core): Inbox {
  const inOrder = inChannelOrder(core);
  const commands = createCommands(core);
  return {
    ...commands,
    receive: (message) => inOrder(message.place, () => receive(core, message, commands.commands)),
    edit: (place, messageId, text) => inOrder(place, () => edit(core, place, messageId, text)),
    remove: (place, messageId) => inOrder(place, () => remove(core, place, messageId)),
    react: (reaction) => inOrder(reaction.place, () => onReaction(core, reaction)),
    changePlace: (place) => inOrder(place, () => changePlace(core.store, place)),
    removePlace: (place) => inOrder(place, () => removePlace(core.store, place)),
    missedSince: (place) => missedSince(core, place),
    recentPlaces: (platform, limit) => recentPlaces(core, platform, limit),
  };
}
