// OpenCode has two generations whose programs have one name, so each is started by its path under CLIENTS.

const PACKAGES = { 1: "opencode-ai", 2: "@opencode/cli" };

export const opencodeProgram = (generation, clients = "/opt/clients") =>
  `${clients}/node_modules/${PACKAGES[generation]}/bin/opencode.exe`;
