export interface Scope {
  name: string;
  /** What depends on it, to follow "needed to". */
  purpose: string;
  /** Coterie cannot do its main job without it. */
  essential?: true;
}

const SCOPES: readonly Scope[] = [
  { name: 'chat:write', purpose: 'post', essential: true },
  { name: 'chat:write.customize', purpose: 'show each persona under its own name and icon', essential: true },
  { name: 'commands', purpose: 'offer /coterie', essential: true },
  { name: 'users:read', purpose: 'know names, and who is an admin', essential: true },
  { name: 'channels:history', purpose: 'hear public channels', essential: true },
  { name: 'channels:read', purpose: 'tell public channels from private ones', essential: true },
  { name: 'groups:history', purpose: 'hear private channels' },
  { name: 'groups:read', purpose: 'look up private channels' },
  { name: 'im:history', purpose: 'hear direct messages' },
  { name: 'im:read', purpose: 'look up direct messages' },
  { name: 'im:write', purpose: 'open the direct message that an export is sent in' },
  { name: 'mpim:history', purpose: 'hear group direct messages' },
  { name: 'mpim:read', purpose: 'look up group direct messages' },
  { name: 'files:read', purpose: 'read attached files' },
  { name: 'files:write', purpose: 'send exports' },
  { name: 'reactions:read', purpose: 'take reactions as feedback' },
  { name: 'reactions:write', purpose: 'react, and show that a reply is being written' },
  { name: 'usergroups:read', purpose: 'let a user group be admins' },
];

/** None are reported where a proxy has dropped the header that lists them. */
export function missingScopes(granted: readonly string[] | undefined): Scope[] {
  return granted ? SCOPES.filter(({ name }) => !granted.includes(name)) : [];
}

export function describeMissing({ name, purpose }: Scope): string {
  return `The Slack app lacks the scope ${name}, needed to ${purpose}. Add it under OAuth & Permissions, and reinstall the app.`;
}

export const SLASH_COMMAND = '/coterie';
export const EVENTS_PATH = '/slack/events';

// Not app_mention: it only repeats a message event.
const BOT_EVENTS = [
  'message.channels',
  'message.groups',
  'message.im',
  'message.mpim',
  'reaction_added',
  'reaction_removed',
  'channel_deleted',
  'group_deleted',
  'app_uninstalled',
];

export function eventsUrl(publicUrl: string): string {
  return publicUrl.replace(/\/$/, '') + EVENTS_PATH;
}

/** The JSON to paste at api.slack.com/apps: for Socket Mode or, given a public URL, for HTTP. */
export function slackManifest({ publicUrl }: { publicUrl?: string } = {}): string {
  const url = publicUrl && eventsUrl(publicUrl);
  const manifest = {
    display_information: { name: 'Coterie', description: 'A cast of AI personas for your group chat' },
    features: {
      bot_user: { display_name: 'Coterie', always_online: true },
      app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false },
      slash_commands: [
        { command: SLASH_COMMAND, url, description: 'Steer the cast', usage_hint: 'help', should_escape: true },
      ],
    },
    oauth_config: { scopes: { bot: SCOPES.map(({ name }) => name) } },
    settings: {
      event_subscriptions: { request_url: url, bot_events: BOT_EVENTS },
      interactivity: { is_enabled: true, request_url: url },
      socket_mode_enabled: !url,
      token_rotation_enabled: false,
    },
  };
  return JSON.stringify(manifest, null, 2);
}
