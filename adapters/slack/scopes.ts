export interface Scope {
  name: string;
  /** What depends on it, to follow "needed to". */
  purpose: string;
  /** Coterie cannot do its main job without it. */
  essential?: true;
}

export const SCOPES: readonly Scope[] = [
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
