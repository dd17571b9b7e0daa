import { createCommands } from '../../commands/dispatch.js';
import type { Core } from '../core/core.js';
import type { Inbox, Incoming } from '../ports/inbox.js';
import { removePlace } from '../privacy/eraser.js';
import { editMessage, removeMessage } from '../privacy/messages.js';
import { changePlaces } from '../privacy/places.js';
import { markGap } from '../privacy/reconcile.js';
import { markPresent, markRemoved, markRemovedWhere } from '../privacy/removal.js';
import { markProxyName } from '../privacy/withheld.js';
import { missedSince, recentPlaces } from '../turn/catch-up.js';
import { inChannelOrder, noteTyping, receive } from '../turn/intake.js';
import { onReaction } from '../turn/reactions.js';
import { followEdit, followPost } from '../turn/scrollback.js';

export function createInbox(core: Core): Inbox {
  const inOrder = inChannelOrder(core);
  const commands = createCommands(core);

  async function take(message: Incoming): Promise<void> {
    if (message.byBot) return followPost(core, message);
    await receive(core, message, commands.commands);
    if (message.reposts) await markProxyName(core, message.place.space, message.author.name);
  }

  return {
    ...commands,
    receive: (message) => inOrder(message.place, () => take(message)),
    edit: (place, id, edit) =>
      inOrder(place, () => editMessage(core, place, id, edit).then(() => followEdit(core, place, id, edit))),
    remove: (place, id) => inOrder(place, () => removeMessage(core, place, id)),
    typing: (place, person) => inOrder(place, () => noteTyping(core, place, person)),
    react: (reaction) => inOrder(reaction.place, () => onReaction(core, reaction)),
    changePlaces: async (places) => places[0] && inOrder(places[0], () => changePlaces(core.store, places)),
    removePlace: (place) => inOrder(place, () => removePlace(core, place)),
    async reconnected(platform, hasLeft) {
      await markGap(core, platform);
      await markRemovedWhere(core, platform, hasLeft);
    },
    joined: (space) => markGap(core, space).then(() => markPresent(core, space)),
    left: (space) => markRemoved(core, space),
    missedSince: (place) => missedSince(core, place),
    recentPlaces: (platform, limit) => recentPlaces(core, platform, limit),
  };
}
