import type { JSX } from 'preact';
import type { ImportEntry, Imported } from '../../../src/features/learning/admin/import.js';
import { counted } from '../../format.js';
import { Dialog } from '../../parts/dialog.js';
import { Badge } from '../../parts/page.js';
import { Differences } from './record.js';

export function changesIn({ entries }: Imported): ImportEntry[] {
  return entries.filter(({ effect }) => effect === 'changed' || effect === 'created');
}

export function keptIn({ entries }: Imported): string {
  const kept = entries.filter(({ effect }) => effect === 'kept').map(({ name }) => name);
  return kept.length > 0
    ? `Changed here since the export and not edited in the file, so kept: ${kept.join(', ')}.`
    : '';
}

/** Shows what a file would change, before it does. */
export function ImportDialog(props: { plan: Imported; onSubmit(): Promise<unknown>; onClose(): void }): JSX.Element {
  const { plan, ...handlers } = props;
  const changes = changesIn(plan);
  return (
    <Dialog title="What this import changes" confirm={`Apply ${counted(changes.length, 'change')}`} {...handlers}>
      <ul class="list">
        {changes.map(({ kind, key, name, effect, differences, comesIntoForce }) => (
          <li key={`${kind} ${key}`}>
            <p class="grow">
              <strong>
                <bdi>{name}</bdi>
              </strong>
              {comesIntoForce && <small>As an admin’s, it is used without waiting for evidence.</small>}
            </p>
            <Badge kind="accent">{`${effect === 'created' ? 'new' : 'changed'} ${kind}`}</Badge>
            {differences.length > 0 && <Differences differences={differences} />}
          </li>
        ))}
      </ul>
      <p class="muted">Everything else stays as it is. {keptIn(plan)}</p>
    </Dialog>
  );
}
