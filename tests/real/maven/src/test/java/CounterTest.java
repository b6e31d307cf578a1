import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import org.junit.Test;

public class CounterTest {
	@Test
	public void shows() {
		Counter counter = new Counter();

		counter.setVisible(true);
		assertTrue(counter.isShowing());
	}

	@Test
	public void counts() {
		Counter counter = new Counter();

		counter.button.doClick();
		assertEquals(System.getenv("EXPECTED_COUNT"), counter.button.getText());
	}
}
