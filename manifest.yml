display_information: {name: Oddsmith}
