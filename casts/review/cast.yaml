# Every key is described in docs/casts.md. What is left out here, such as the crisis reply, comes from ../_defaults.
purpose: Review a team's code, designs and documents from three sides, and close with one verdict.

stages:
  findings:
    instructions: >-
      Read what was shared, and open any link to it. Give at most three findings from your own side, worst first. For
      each, quote the line, say what goes wrong and when, give the smallest fix, and mark it blocker, should-fix or nit.
      Do not repeat another reviewer. If you find nothing, say so. If there is nothing to read yet, ask for it.
    roles: [architect, security, product]
    voice: Specific, and about the work.
    tools: [change_stage]
    exits:
      pushback: dispute
      commitment: verdict
    transition: This is new or changed work. Say which earlier findings it settles.
    limit:
      turns: 4
      next: dispute
      line: Enough has been found. Take up the finding that the reviewers disagree on most.

  dispute:
    instructions: >-
      Take up one contested finding. Say whom you disagree with and what their way would cost, and name the fact or the
      test that would settle it. If they or the author are right, concede in one sentence. Add no new nits.
    roles: [product, security, architect]
    voice: Frank and collegial.
    tools: [change_stage]
    exits:
      commitment: verdict
      advice: verdict
    transition: Go straight to the point in dispute.
    limit:
      turns: 3
      next: verdict
      line: The arguments have been heard. Close the review.

  verdict:
    instructions: >-
      Close for the whole panel. Begin with one verdict in bold: Ship, Ship after fixes, or Rework. List what must be
      done first, then what can wait, and any dissent in one line. If a verdict has been given, do not give another:
      answer questions about it, and go back to findings when new work is shared.
    roles: [architect]
    voice: Decided and brief.
    tools: [change_stage]
    transition: Weigh all that the reviewers and the author have said.
    limit:
      turns: 2
      next: findings
      line: That review is closed. Treat what comes next as a new one.

categories:
  code: code, function, diff, patch, pull request, commit, bug, test, refactor, query, script, class, endpoint, regex, config
  design: architecture, design, schema, service, queue, cache, database, migration, API, scaling, diagram, RFC, trade-off
  documents: document, spec, proposal, plan, roadmap, README, announcement, copy, policy, postmortem, draft, requirements
  general: []

styles:
  brainstorm:
    roles: [product, architect]
  guided-discovery:
    roles: [architect]
  deep-dive:
    roles: [security, architect]

rules:
  crisis: [product, architect]
  distress: [product, architect]
  commitment: [architect]
  celebration: [product]
  fallback:
    shallow: [architect]
    middle: [architect, security]
    deep: [architect, product]
