import { describeReminders } from './reminders.js';

describeReminders(() => ({}));
