import type { Tool } from "./tool.ts";
import { withDefaults } from "./tool.ts";

/** A program that keeps secrets on this machine. */
const store = (names: string, secret: string, more: Partial<Tool> = {}): Tool => ({
  names,
  on: "machine",
  otherwise: "local",
  secret,
  targets: ["host =localhost"],
  ...more,
});

/** Stores of secrets. */
export function vaultTools(): readonly Tool[] {
  return withDefaults({ on: "cloud" }, [
    {
      names: "vault bao",
      unbundled: true,
      options: "-address= -namespace= -mount= -field= -format=",
      local: "server|agent",
      read: "token lookup|capabilities, read sys/*",
      secret: "kv get, read, print token, token create, unwrap",
      deploy: "operator seal|step-down",
      destroy: "secrets|auth disable, lease revoke -prefix",
      targets: ["-address $VAULT_ADDR $BAO_ADDR", "-namespace $VAULT_NAMESPACE"],
    },
    {
      names: "doppler infisical",
      options: "-p,--project,--projectId= -c,--config,--env=",
      local: "run|setup|configure|scan",
      read: "secrets $ --only-names, me, projects|configs $",
      secret: "secrets $, secrets get, secrets download --no-file, export, configure get token",
      targets: ["-c $DOPPLER_CONFIG", "-p $DOPPLER_PROJECT"],
    },
    {
      names: "op bw bws lpass",
      options: "--vault= --account= --fields= --format= -o,--out-file= -i,--in-file=",
      local: "run|signin|signout|inject|lock|sync",
      secret:
        "read !-o, inject !-o, item get --reveal|--otp, item get --format=json, document get !-o, get password|item|totp|notes, list items, secret get|list, show, unlock",
      targets: ["--vault --account =default"],
    },
    { names: "chamber", local: "exec", secret: "read|env|export", targets: ["#2"] },
    store("pass gopass", "show !-c|--clip, otp, */* !-c|--clip", { destroy: "rm|remove|delete" }),
    store("security", "find-*-password -w|-g, dump-keychain -d, export !-o", {
      destroy: "delete-keychain|delete-identity|delete-*-password",
      reconfigure: "add-trusted-cert|authorizationdb",
    }),
    store("secret-tool keyring", "lookup|search|get"),
    store("sops", "-d|--decrypt !-i|--in-place|--output, decrypt !-i|--in-place|--output"),
    store("ansible-vault", "view, decrypt --output=-", { options: "--output=" }),
    store("gpg gpg2", "--export-secret-*keys|--export-secret-key !-o|--output", { destroy: "--delete-secret-*" }),
    store("aws-vault", "export, exec --json|-j"),
    store("git", "credential fill, credential-* get"),
    store("docker-credential-desktop docker-credential-osxkeychain docker-credential-pass", "get"),
  ]);
}
