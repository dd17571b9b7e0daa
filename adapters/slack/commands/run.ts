import { LRUCache } from 'lru-cache';
import type { Answer, Form, Invocation } from '../../../src/domain/command.js';
import type { Attachment } from '../../../src/domain/message.js';
import { HOUR } from '../../../src/domain/time.js';
import { translator } from '../../../src/text/messages.js';
import type { Context } from '../context.js';
import { readLine } from '../in/incoming.js';
import type { Press, SlashCommand, Submission } from '../payloads.js';
import { inThread } from '../places.js';
import { type Caller, openForm, sendFiles, show } from './answers.js';
import { type ButtonSpec, MAX_INPUT_LENGTH, readButton, readModal } from './controls.js';

/** The four ways to run a command. Each has been acknowledged already. */
export interface Commands {
  slash(command: SlashCommand): Promise<void>;
  /** `@Coterie /export`, in the message `ts`. It is the only way that can carry a file. */
  mention(caller: Caller, ts: string, line: string, upload?: Attachment): Promise<void>;
  press(press: Press): Promise<void>;
  submit(submission: Submission): Promise<void>;
}

export function createCommands(context: Context): Commands {
  const { directory, inbox, lanes } = context;
  const seen = new LRUCache<string, true>({ max: 10_000 });
  // Kept here so that a button opens its form in time however slow the store is.
  const forms = new LRUCache<string, Form>({ max: 200, ttl: HOUR });

  async function deliver(id: string, caller: Caller, { text, files = [], form, ...answer }: Answer): Promise<void> {
    const lines = [text];
    const buttons: ButtonSpec[] = [...(answer.buttons ?? [])];
    if (form?.fields.some(({ value }) => value.length > MAX_INPUT_LENGTH)) {
      lines.push(`A Slack form holds ${MAX_INPUT_LENGTH} characters a field, which is too few for this.`);
    } else if (form && !(await openForm(context, caller, form))) {
      forms.set(id, form);
      buttons.unshift({ label: form.title, form: id });
    }
    if (files.length > 0) lines.push(await sendFiles(context, caller.user, files, translator(answer.language ?? 'en')));
    await show(context, caller, lines.join('\n\n'), buttons);
  }

  async function run(id: string, caller: Caller, invocation: Invocation, upload?: Attachment): Promise<void> {
    if (seen.has(id)) return;
    seen.set(id, true);
    const at = directory.now();
    const [channel, actor] = await Promise.all([
      // Passing through the lane puts the command after what was said before it.
      lanes.run(caller.channel, () => directory.channel(caller.channel, { fresh: true })),
      directory.actor(caller.user),
    ]);
    if (!actor) return;
    const place = inThread(channel, caller.root);
    await deliver(id, caller, await inbox.run({ id, place, actor, at, invocation, upload }));
  }

  return {
    slash({ user_id, channel_id, response_url, trigger_id, text }: SlashCommand): Promise<void> {
      const caller = { user: user_id, channel: channel_id, responseUrl: response_url, trigger: trigger_id };
      return run(trigger_id, caller, { line: readLine(text) });
    },

    mention: (caller, ts, line, upload) => run(`${caller.channel}-${ts}`, caller, { line }, upload),

    async press({ user, channel, actions: [action], response_url, trigger_id }: Press): Promise<void> {
      const { line, form: formId = '', root } = readButton(action.value);
      const caller = { user: user.id, channel: channel.id, root, responseUrl: response_url, trigger: trigger_id };
      if (line !== undefined) return run(trigger_id, caller, { line });
      const form = forms.get(formId);
      if (form && (await openForm(context, caller, form))) return;
      await show(context, caller, 'That form could not be opened. Run the command again.');
    },

    submit({ user, view }: Submission): Promise<void> {
      const { command, args, ...origin } = readModal(view);
      return run(view.id, { user: user.id, ...origin }, { name: command, args });
    },
  };
}
