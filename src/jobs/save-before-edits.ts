import type { Installations } from "../tracker/tracker.ts";

/**
 * The record tells the bot's edit of its comment from a person's, so it is saved before the edit is made. Otherwise,
 * after a run that was killed or lost a race, the comment would pass for a person's and never change again.
 */
export function saveBeforeEdits(installations: Installations, save: () => Promise<void>): Installations {
  return {
    ...installations,
    async open(installation, repository) {
      const tracker = await installations.open(installation, repository);
      const updateComment = tracker.updateComment.bind(tracker);
      tracker.updateComment = async (id, body) => {
        await save();
        await updateComment(id, body);
      };
      return tracker;
    },
  };
}
