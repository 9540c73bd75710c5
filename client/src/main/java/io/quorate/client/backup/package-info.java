/** The file that holds a backup. Start with {@link io.quorate.client.backup.BackupFile}. */
@NullMarked
package io.quorate.client.backup;

import org.jspecify.annotations.NullMarked;
