//! The player's options that another program may set.

use plyforge_core::{InputError, Result, bail};

use crate::Host;

/// An option whose value is a whole number from 1.
pub(crate) struct Setting {
    /// Its name in a player's spec and in Hub.
    pub key: &'static str,
    /// Its name in UCI.
    pub name: &'static str,
    usual: u32,
    pub most: u32,
}

const SETTINGS: [Setting; 3] = [
    Setting { key: "threads", name: "Threads", usual: 1, most: 256 },
    Setting { key: "hash", name: "Hash", usual: 64, most: 65536 },
    Setting { key: "level", name: "Level", usual: 10, most: 10 },
];

/// The settings that the host's player has, with their values. Those that its spec leaves open are
/// given their usual values, since the other program expects what is declared.
pub(crate) fn declare(host: &mut dyn Host) -> Vec<(&'static Setting, String)> {
    let value = |setting: &'static Setting| {
        let usual = setting.usual.to_string();
        let value =
            host.option(setting.key).or_else(|| host.set_option(setting.key, &usual).ok().map(|()| usual));
        Some((setting, value?))
    };
    SETTINGS.iter().filter_map(value).collect()
}

/// Changes the setting with this name.
pub(crate) fn set(host: &mut dyn Host, name: &str, value: &str) -> Result<()> {
    let setting = SETTINGS.iter().find(|setting| setting.name.eq_ignore_ascii_case(name));
    let &Setting { key, most, .. } =
        setting.ok_or_else(|| InputError::unknown("option", name, SETTINGS.iter().map(|it| it.key)))?;
    if !value.parse().is_ok_and(|number| (1..=most).contains(&number)) {
        bail!("{key} must be a whole number from 1 to {most}");
    }
    host.set_option(key, value)
}
