import { countingFor } from "../counting/counting.js";

export const counting = countingFor("messages", "system");
