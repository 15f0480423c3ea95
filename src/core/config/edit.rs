//! Brings a config file up to date without losing the user's comments and layout.

use super::{builder::ConfigBuilder, names::normal_key, schema::Config};
use toml_edit::{DocumentMut, Item, TableLike};

impl Config {
    /// The text of this config, made from `old_text` by changing only what differs. A text that
    /// cannot be edited so is replaced.
    pub(crate) fn edit_text(&self, old_text: &str) -> String {
        let fresh_text = self.to_string();
        let documents = [old_text, &fresh_text].map(str::parse::<DocumentMut>);
        let [Ok(mut document), Ok(fresh)] = documents else {
            return fresh_text;
        };
        update(document.as_table_mut(), fresh.as_table());

        let edited_text = document.to_string();
        let edited = ConfigBuilder::from_text(&edited_text, None).and_then(|text| text.build(&[]));
        if edited.as_ref() == Ok(self) {
            edited_text
        } else {
            fresh_text
        }
    }
}

fn update(table: &mut dyn TableLike, fresh: &dyn TableLike) {
    let keys: Vec<String> = table.iter().map(|(key, _)| key.to_owned()).collect();
    for key in keys {
        if !fresh.contains_key(&normal_key(&key)) {
            table.remove(&key);
        }
    }
    for (key, fresh_item) in fresh.iter() {
        let old = table
            .iter_mut()
            .find(|(old_key, _)| normal_key(old_key.get()) == key);
        match old {
            Some((_, item)) => update_item(item, fresh_item),
            None => _ = table.insert(key, fresh_item.clone()),
        }
    }
}

fn update_item(item: &mut Item, fresh: &Item) {
    if let (Some(table), Some(fresh)) = (item.as_table_like_mut(), fresh.as_table_like()) {
        update(table, fresh);
    } else if let (Some(value), Some(fresh)) = (item.as_value_mut(), fresh.as_value()) {
        // The decor is the spaces and the comment around the value.
        let decor = value.decor().clone();
        *value = fresh.clone();
        *value.decor_mut() = decor;
    } else if let (Some(list), Some(fresh)) =
        (item.as_array_of_tables_mut(), fresh.as_array_of_tables())
    {
        while list.len() > fresh.len() {
            list.remove(fresh.len());
        }
        for (index, fresh_table) in fresh.iter().enumerate() {
            match list.get_mut(index) {
                Some(table) => update(table, fresh_table),
                None => list.push(fresh_table.clone()),
            }
        }
    }
}
