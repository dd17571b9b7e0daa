import { type APIUser, PermissionFlagsBits, PermissionsBitField } from 'discord.js';
import type { Actor } from '../../src/domain/place.js';
import { personOf } from './places.js';

interface Membership {
  nick?: string | null;
  roles: string[];
  permissions: string | bigint;
}

/** Without a membership they are in a DM, which is theirs to manage. */
export function actorOf(user: APIUser, member?: Membership): Actor {
  const held = member && new PermissionsBitField(BigInt(member.permissions));
  // `has` also accepts Administrator.
  const managesSpace = held?.has(PermissionFlagsBits.ManageGuild) ?? true;
  const readsAll = held?.has(PermissionFlagsBits.Administrator);
  return { ...personOf(user, member), managesSpace, roles: member?.roles ?? [], ...(readsAll && { readsAll }) };
}
