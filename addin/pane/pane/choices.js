// The model, builder and reasoner in force: the user's picks among what the server offers.

/** @import { Choices, Session } from "../types.js" */

import { stored, store } from "./storage.js";

export const NO_MODEL = "none";

/**
 * Every request names all three, so what the pane says about privacy is what the server does.
 * @param {Session} session @returns {Choices}
 */
export function choices(session) {
  const picked = stored("choices", /** @type {Partial<Choices>} */ ({}));
  /** @param {keyof Choices} key @param {{name: string}[]} offered */
  const known = (key, offered) => offered.find((each) => each.name === picked[key])?.name;
  return {
    // A model that is no longer offered gives way to none, never to another that the user did not pick.
    model: picked.model ? (known("model", session.models) ?? NO_MODEL) : session.defaults.model,
    builder: known("builder", session.builders) ?? session.defaults.builder,
    reasoner: known("reasoner", session.reasoners) ?? session.defaults.reasoner,
  };
}

/** @param {keyof Choices} key @param {string} name */
export function choose(key, name) {
  store("choices", { ...stored("choices", {}), [key]: name });
}

/** Where the sheet goes. @param {Session} session */
export function privacy(session) {
  const model = session.models.find((each) => each.name === choices(session).model);
  const home = session.team ? "your team’s server" : "this computer";
  if (model?.leaves_machine) {
    return {
      leaves: true,
      brief: "May go to a model",
      full: `Data leaves ${home}. When a question needs ${model.name}, it is sent there with cells of your workbook.`,
    };
  }
  const reason = model ? `${model.name} runs ${session.team ? "there" : "here"} too.` : "No model is used.";
  return {
    leaves: false,
    brief: session.team ? "Team server only" : "Stays on this computer",
    full: `${session.team ? `Your sheets go to ${home} and no further.` : `Nothing leaves ${home}.`} ${reason}`,
  };
}
