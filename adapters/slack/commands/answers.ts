import type { Form, TextFile } from '../../../src/domain/command.js';
import { messageOf } from '../../../src/domain/errors.js';
import type { Translate } from '../../../src/text/messages.js';
import { failedWith, report } from '../api.js';
import type { Context } from '../context.js';
import { SLASH_COMMAND } from '../manifest.js';
import type { Content } from '../out/content.js';
import { toContents } from '../out/content.js';
import type { ButtonSpec } from './controls.js';
import { buttonRow, toModal } from './controls.js';

/** Slack has no slash commands in a thread, so there Coterie's own lines name each command as a mention. */
export function wordedFor(root: string | undefined, markdown: string): string {
  return root ? markdown.replaceAll(`\`${SLASH_COMMAND} `, '`@Coterie /') : markdown;
}

const RESPONSE_URL_USES = 5;

/** Who asked and where, with whatever means of answering Slack gave. */
export interface Caller {
  user: string;
  channel: string;
  root?: string;
  /** Reaches them even in a channel that the app is not in. */
  responseUrl?: string;
  /** Opens a modal, within three seconds. */
  trigger?: string;
}

/** Shows text to the caller alone, with any buttons at its end. */
export async function show(context: Context, caller: Caller, text: string, buttons: ButtonSpec[] = []): Promise<void> {
  const { api, monitor } = context;
  const { user, channel, root, responseUrl } = caller;

  async function respond(url: string, content: Content): Promise<boolean> {
    const body = JSON.stringify({ ...content, response_type: 'ephemeral', replace_original: false });
    try {
      const response = await api.fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body });
      await response.body?.cancel();
      return true;
    } catch (error) {
      report(monitor, 'answering through a response URL', error);
      return false;
    }
  }

  const contents = toContents(wordedFor(root, text.trim() || 'Done.'));
  if (buttons.length > 0) contents.at(-1)?.blocks.push(buttonRow(buttons.map((button) => ({ ...button, root }))));
  for (const [index, content] of contents.entries()) {
    // A response URL would answer outside the thread.
    if (responseUrl && !root && index < RESPONSE_URL_USES && (await respond(responseUrl, content))) continue;
    await api.call((slack) => slack.chat.postEphemeral({ channel, thread_ts: root, user, ...content }));
  }
}

/** A file cannot be ephemeral, so it goes by DM. Returns a line that says how that went. */
export async function sendFiles(
  { api, monitor }: Context,
  user: string,
  files: TextFile[],
  t: Translate,
): Promise<string> {
  try {
    const { channel } = await api.call((slack) => slack.conversations.open({ users: user }));
    for (const { name, content } of files) {
      const upload = { channel_id: channel?.id ?? user, filename: name, title: name, file: Buffer.from(content) };
      await api.call((slack) => slack.filesUploadV2(upload), { transfer: true });
    }
    return t('export.inDms', { count: files.length });
  } catch (error) {
    report(monitor, 'sending a file', error);
    return t('failure.fileNotSent', { cause: messageOf(error) });
  }
}

/** False where there is no trigger, or it has run out. */
export async function openForm({ api, monitor }: Context, caller: Caller, form: Form): Promise<boolean> {
  const { trigger } = caller;
  if (!trigger) return false;
  try {
    await api.call((slack) => slack.views.open({ trigger_id: trigger, view: toModal(form, caller) }), {
      patienceMs: 0,
    });
    return true;
  } catch (error) {
    if (!failedWith(error, 'expired_trigger_id')) report(monitor, 'opening a form', error);
    return false;
  }
}
