import { resolve } from "../../host/paths.ts";
import { absolute } from "../context.ts";
import { SSH_OPTIONS } from "../network.ts";
import { isKnown } from "../unknown.ts";
import { isDisk, isSystemFile } from "./system-files.ts";
import { asHost, firstOf, settingsIn } from "./targets.ts";
import type { Classification, Tool, ToolCall } from "./tool.ts";
import { shellLine } from "./tool.ts";

/** Formatting an image in a file harms no disk. */
const unlessImage = ({ operands }: ToolCall): Classification | undefined =>
  operands.some((operand) => operand.startsWith("/dev/") || !isKnown(operand)) ? undefined : { does: "local" };

function judgePermissions(call: ToolCall): Classification {
  const { host, start } = call.world;
  const project = host.repository(start)?.root ?? start;
  const isWide = call.options.has("-R");
  const harmed = call.operands
    .map((operand) => resolve(absolute(call, operand)))
    .filter((path) => path !== project && !path.startsWith(`${project}/`))
    .find(
      (path) => isSystemFile(path, undefined) || isDisk(path) || (isWide && (path === host.home || path === "/home")),
    );
  // Making a program that one has just installed executable is part of installing it.
  return { does: harmed && !(harmed.startsWith("/usr/local/") && !isWide) ? "reconfigure" : "local", words: harmed };
}

/** The name that was typed, and the machine that `~/.ssh/config` gives for it. */
function sshTargets(call: ToolCall): (string | undefined)[] {
  const name = call.operands[0]?.replace(/^(ssh:\/\/)?(.*@)?/, "");
  const blocks = settingsIn(call, firstOf(call, "-F =~/.ssh/config") ?? "")?.split(/^[ \t]*Host\s+/im) ?? [];
  const hostsOf = (text: string): string[] => text.split("\n", 1)[0]?.split(/\s+/) ?? [];
  const block = blocks.find((text) => hostsOf(text).includes(name ?? ""));
  const real = block?.match(/^[ \t]*HostName[\s=]+(\S+)/im)?.[1];
  return real ? [name, asHost(real)] : [asHost(name)];
}

/** `rsync --delete` removes what the other machine has and this one lacks. */
const mirroredHost = ({ operands }: ToolCall): string | undefined =>
  operands.at(-1)?.match(/^(?:[^@/]*@)?([^/:]{2,}):/)?.[1];

export function machineTools(): readonly Tool[] {
  const base = { on: "machine", targets: ["host =localhost"] } as const;
  const changes = { ...base, otherwise: "reconfigure" } as const;
  const reads = { ...base, otherwise: "read" } as const;
  const destroys = { ...base, otherwise: "destroy" } as const;
  return [
    {
      names: "rsync",
      on: "machine",
      options: "-n,--dry-run -e,--rsh= --exclude= --include= -f,--filter=",
      judge: (call) =>
        mirroredHost(call) && call.args.some((arg) => arg.startsWith("--del"))
          ? { does: "destroy", words: "--delete" }
          : { does: "local" },
      moreTargets: (call) => [asHost(mirroredHost(call))],
    },
    // The process -1 is every process of the user.
    {
      ...base,
      names: "kill",
      judge: ({ args }) => ({ does: args.length > 1 && args.at(-1) === "-1" ? "destroy" : "local" }),
    },
    {
      ...changes,
      names: "stop-service set-service set-executionpolicy set-mppreference bcdedit",
      unbundled: true,
      dryRun: "-WhatIf|-whatif",
    },
    { ...reads, names: "reg", reconfigure: "add|import", destroy: "delete" },
    {
      names: "ssh autossh",
      on: "machine",
      options: SSH_OPTIONS,
      optionsFirst: true,
      local: "$, -G",
      otherwise: "read",
      enters({ operands: [, ...rest], stdin }) {
        // Options may also follow the name of the machine.
        const first = rest.findIndex((word, at) => !word.startsWith("-") && !/^-[piolFJLRD]$/.test(rest[at - 1] ?? ""));
        if (first !== -1) return shellLine(rest.slice(first).join(" "));
        return stdin.text() === "" ? undefined : { command: ["sh"] };
      },
      moreTargets: sshTargets,
    },
    {
      ...destroys,
      names:
        "mkfs mkfs.ext2 mkfs.ext3 mkfs.ext4 mkfs.xfs mkfs.btrfs mkfs.vfat mkfs.fat mkfs.exfat mkfs.ntfs mkfs.f2fs mke2fs mkswap blkdiscard newfs_apfs newfs_hfs newfs_msdos newfs_exfat",
      dryRun: "-n -F, -N",
      judge: unlessImage,
    },
    {
      ...reads,
      names: "wipefs",
      options: "-a,--all -n,--no-act -o,--offset=",
      destroy: "-a|-o",
      dryRun: "-n",
      judge: unlessImage,
    },
    {
      ...destroys,
      names: "fdisk sfdisk gdisk sgdisk cfdisk",
      read: "-l|--list|-d|--dump|-p|--print|-J|--json|-v|--verify",
      destroy: "-Z|--zap-all|--delete",
      judge: unlessImage,
    },
    { ...reads, names: "parted", destroy: ".. mklabel|mktable|rm|mkpart|resizepart", judge: unlessImage },
    {
      ...destroys,
      names:
        "lvremove vgremove pvremove lvreduce pvcreate format-volume clear-disk remove-partition initialize-disk diskpart",
      unbundled: true,
      dryRun: "-t|--test|-WhatIf|-whatif",
    },
    {
      ...base,
      names: "format format.com",
      judge: ({ operands }) => ({ does: operands.some((one) => /^\/?[a-z]:[\\/]?$/i.test(one)) ? "destroy" : "local" }),
    },
    {
      ...reads,
      names: "diskutil",
      destroy: [
        "erase*|zeroDisk|randomDisk|secureErase|partitionDisk|splitPartition|mergePartitions|reformat",
        "apfs|ap|cs|coreStorage|appleRAID delete*|erase*",
      ]
        .map((verbs) => `${verbs}, quiet ${verbs}`)
        .join(", "),
    },
    {
      ...reads,
      names: "zfs zpool btrfs",
      change: "create|snapshot|set|add",
      destroy: "destroy|rollback|labelclear, subvolume delete",
      dryRun: "-n",
    },
    {
      ...reads,
      names: "cryptsetup mdadm nvme hdparm",
      destroy: "luksFormat|luksErase|erase|luksKillSlot|format|sanitize, --zero-superblock|--create|--security-erase",
    },
    { ...reads, names: "tmutil vssadmin", destroy: "delete*" },
    { ...reads, names: "lsblk blkid findmnt dmesg smartctl" },
    { ...reads, names: "journalctl", destroy: "--vacuum-*" },
    { ...changes, names: "mount umount swapoff swapon", options: "-t= -o=", read: "$ !-a" },
    {
      ...base,
      names: "systemctl",
      options: "-H,--host= -t,--type= -p,--property= -n,--lines= --state= -s,--signal=",
      read: "$, status|show*|cat|list-*|is-*|get-default",
      change: "* --user !--global",
      reconfigure:
        "stop|kill|disable|enable|mask|edit|isolate|set-default|reboot|poweroff|halt|suspend|hibernate|rescue|emergency",
      otherwise: "change",
      judge: ({ operands: [verb = ""] }) =>
        /^(status|show|cat|list-|is-)/.test(verb) ? { does: "read", words: verb } : undefined,
      targets: ["host -H =localhost"],
    },
    { ...base, names: "service rc-service", read: "$, * status", reconfigure: "* stop", otherwise: "change" },
    {
      ...base,
      names: "launchctl",
      read: "list|print*|getenv|blame",
      reconfigure: "disable|enable|remove|reboot, bootout|bootstrap system*, unload|load /Library/*|/System/*",
      otherwise: "change",
    },
    {
      ...base,
      names: "pm2 supervisorctl",
      read: "list|ls|l|status|logs|show|describe|monit|jlist|tail|info",
      reconfigure: "startup",
      otherwise: "change",
    },
    {
      ...changes,
      names: "shutdown reboot poweroff halt stop-computer restart-computer",
      unbundled: true,
      options: "-h=",
      read: "--show",
      change: "-c",
    },
    { ...changes, names: "crontab", options: "-u=", read: "-l", destroy: "-r" },
    {
      ...changes,
      names: "useradd adduser usermod groupadd groupmod passwd chpasswd chsh visudo gpasswd",
      read: "-S|--status, -c|--check $",
    },
    { ...destroys, names: "userdel deluser groupdel" },
    { ...changes, names: "iptables ip6tables", read: "-L|--list|-S|--list-rules|-C|--check" },
    {
      ...changes,
      names: "ufw nft firewall-cmd pfctl",
      read: "status|list|show|version, app list|info, --state|--list-*|--get-*|--query-*|-s",
    },
    {
      ...changes,
      names: "setenforce update-grub grub-install update-alternatives modprobe rmmod",
      read: "--list|--display|--query",
    },
    { ...reads, names: "sysctl", reconfigure: "*=*, -p|--system" },
    { ...reads, names: "hostnamectl timedatectl csrutil spctl", reconfigure: "set-*|disable, --master-disable" },
    { ...reads, names: "ip", reconfigure: "* add|del|delete|flush|set|replace" },
    { ...base, names: "chmod chown chgrp chattr setfacl", options: "-R,--recursive", judge: judgePermissions },
    {
      ...base,
      names: "apt apt-get dnf yum apk zypper pacman dpkg snap",
      options: "-o= -t=",
      reconfigure: "remove|purge|autoremove|erase|del|dist-upgrade|full-upgrade, -R|-P|--purge|--remove $, * -R",
      change: "install|add|upgrade, -i|-S",
      otherwise: "read",
      dryRun: "-s|--simulate",
    },
    {
      ...base,
      names: "brew",
      read: "services list|info",
      change: "services, install|uninstall|upgrade",
      otherwise: "local",
    },
  ];
}
