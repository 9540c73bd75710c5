/** Topics as YAML files. */
@NullMarked
package io.quorate.cli.files;

import org.jspecify.annotations.NullMarked;
