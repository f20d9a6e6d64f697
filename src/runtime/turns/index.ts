export { deleteTurn } from "./delete.js";
export { finishTurn } from "./finish.js";
export { listTurns } from "./list.js";
export { openTurn } from "./open.js";
export { listSteps, readHandle, readStep, readTurn, streamTurn } from "./read.js";
export type { Answer } from "./answer.js";
export { stepTurn } from "./step.js";
