import type { JSX } from 'preact';
import type { Share, Spending } from '../../../src/model/spending.js';
import { dollars } from '../../../src/text/money.js';
import { counted, sentence } from '../../format.js';
import { Card, Empty } from '../../parts/page.js';

function Shares({ shares }: { shares: Share[] }): JSX.Element {
  return (
    <ul class="list">
      {shares.map((share) => (
        <li key={share.name}>
          <span class="grow">{share.name}</span>
          {dollars(share.dollars)}
        </li>
      ))}
    </ul>
  );
}

export function Cost({ spending }: { spending: Spending | null }): JSX.Element {
  if (!spending) {
    return (
      <Card title="Cost" note="What the model’s calls come to">
        <Empty>Nothing with a price yet. Where the endpoint gives none, the operator can set COTERIE_PRICES.</Empty>
      </Card>
    );
  }
  const { today, total, days, byPurpose, byPersona, unpricedTokens } = spending;
  return (
    <>
      <Card title="Cost" note={`${dollars(today)} today, ${dollars(total)} in ${counted(days, 'day')}`}>
        <Shares shares={byPurpose.map((share) => ({ ...share, name: sentence(share.name) }))} />
        {unpricedTokens > 0 && <p class="muted">And {counted(unpricedTokens, 'token')} whose price is not known.</p>}
      </Card>
      {byPersona.length > 0 && (
        <Card title="Cost by persona" note={`Their replies, in ${counted(days, 'day')}`}>
          <Shares shares={byPersona} />
        </Card>
      )}
    </>
  );
}
