interface EventSpec {
  /** Stable across releases: operators filter and alert on it. */
  code: number;
  level: 'debug' | 'info' | 'warn' | 'error';
  text: string;
}

export const EVENTS = {
  started: { code: 20600, level: 'info', text: 'Coterie is running' },
  stopping: { code: 20601, level: 'info', text: 'Finishing the turns in progress' },
  castReloaded: { code: 20602, level: 'info', text: 'A cast was read again from its files' },
  messageSaved: { code: 20610, level: 'debug', text: 'Message saved' },
  messageLost: { code: 20611, level: 'error', text: 'A message could not be saved' },
  caughtUp: { code: 20612, level: 'info', text: 'Caught up on missed messages' },
  messageEdited: { code: 20613, level: 'debug', text: 'An edit was followed' },
  decided: { code: 20620, level: 'info', text: 'Turn decided' },
  stayedQuiet: { code: 20621, level: 'debug', text: 'Turn decided: silence' },
  routerFailed: { code: 20622, level: 'warn', text: 'The router model gave no usable answer' },
  predictionChecked: { code: 20623, level: 'debug', text: 'Prediction checked' },
  limitReached: { code: 20624, level: 'info', text: 'A limit stopped a turn' },
  wordsOnly: { code: 20625, level: 'warn', text: 'Embeddings are not available, so messages are matched by words' },
  memoryWordsOnly: {
    code: 20626,
    level: 'warn',
    text: 'Memories could not be embedded, and are found by words for now',
  },
  modelCalled: { code: 20630, level: 'debug', text: 'Model called' },
  modelFailed: { code: 20631, level: 'warn', text: 'A model call failed' },
  toolCalled: { code: 20635, level: 'info', text: 'A persona called a tool' },
  toolFailed: { code: 20636, level: 'warn', text: 'A tool failed' },
  toolServerConnected: { code: 20637, level: 'info', text: 'MCP server connected' },
  reminderPosted: { code: 20638, level: 'info', text: 'Reminder posted' },
  replyPosted: { code: 20640, level: 'info', text: 'Reply posted' },
  replyDropped: { code: 20641, level: 'info', text: 'Reply dropped' },
  postUnsure: { code: 20642, level: 'warn', text: 'A post may not have landed; checking the channel' },
  platformConnected: { code: 20650, level: 'info', text: 'Platform connected' },
  platformProblem: { code: 20651, level: 'warn', text: 'A platform call failed' },
  commandRun: { code: 20660, level: 'info', text: 'Command run' },
  commandFailed: { code: 20661, level: 'error', text: 'A command failed' },
  dashboardFailed: { code: 20662, level: 'error', text: 'A request to the dashboard failed' },
  jobFailed: { code: 20670, level: 'warn', text: 'A job failed and will be tried again' },
  jobSetAside: { code: 20671, level: 'error', text: 'A job kept failing and was set aside' },
  dependencyDown: { code: 20672, level: 'warn', text: 'The database or the queue cannot be reached' },
  expired: { code: 20680, level: 'info', text: 'Records past their retention were deleted' },
  spaceErased: { code: 20681, level: 'info', text: 'A space that had removed the bot was erased' },
  alert: { code: 20690, level: 'error', text: 'Alert' },
  alertFailed: { code: 20691, level: 'warn', text: 'An alert could not be sent' },
  conversationAnalysed: { code: 20700, level: 'info', text: 'Conversation analysed' },
  insightsDrawn: { code: 20710, level: 'info', text: 'Insights drawn from a conversation' },
  archetypeFound: { code: 20800, level: 'info', text: 'An archetype was discovered' },
  playbookJudged: { code: 20801, level: 'info', text: 'A playbook was promoted or demoted' },
  knowledgePruned: { code: 20810, level: 'info', text: 'Knowledge that was no longer worth keeping was deleted' },
} as const satisfies Record<string, EventSpec>;

export type EventName = keyof typeof EVENTS;

/** Ids, counts and causes. Never a secret, and never anything that a person or a persona said. */
export interface EventFields {
  turn?: string;
  platform?: string;
  /** What settled a decision. */
  source?: string;
  /** What a model call was for. */
  purpose?: string;
  ms?: number;
  tokens?: number;
  cause?: string;
  [other: string]: string | number | boolean | string[] | undefined;
}
