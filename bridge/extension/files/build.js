// `tabtiller setup` writes this file anew, with a fingerprint of the others.
export const FILES = "";
