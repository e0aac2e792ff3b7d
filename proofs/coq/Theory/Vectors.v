(** * Finite sums, maxima and inner products *)

From Coq Require Export Lra Lia Bool.
From Certify Require Export Definitions.

(** The order of the reals is decidable, so no proof needs the excluded middle. *)
Lemma search_below (P Q : nat -> Prop) n :
  (forall i, P i \/ Q i) -> (exists i, (i < n)%nat /\ P i) \/ (forall i, (i < n)%nat -> Q i).
Proof.
  intros decide. induction n as [|n [(i & Hi & Pi)|IH]].
  - right. lia.
  - left. eauto.
  - destruct (decide n); [left; eauto|right]. intros i Hi.
    destruct (Nat.eq_dec i n) as [->|]; [easy|apply IH; lia].
Qed.

Lemma choice_below {A} (default : A) (P : nat -> A -> Prop) n :
  (forall k, (k < n)%nat -> exists x, P k x) -> exists f, forall k, (k < n)%nat -> P k (f k).
Proof.
  induction n as [|n IH]; intros H.
  - exists (fun _ => default). lia.
  - destruct IH as [f Hf], (H n) as [x Hx]; auto.
    exists (fun k => if k =? n then x else f k). intros k Hk.
    destruct (Nat.eqb_spec k n) as [->|]; [easy|apply Hf; lia].
Qed.

Lemma Rabs_le_iff x m : Rabs x <= m <-> - m <= x <= m.
Proof. split_Rabs; lra. Qed.

Lemma Rabs_square x : Rabs x * Rabs x = x * x.
Proof. split_Rabs; lra. Qed.

Lemma le_of_squares x y : 0 <= y -> x * x <= y * y -> x <= y.
Proof. intros. now apply Rsqr_incr_0_var. Qed.

Lemma div_le_iff x y d : 0 < d -> x / d <= y <-> x <= y * d.
Proof. intros Hd. replace x with (x / d * d) at 2 by (field; lra). generalize (x / d). split; nra. Qed.

Lemma le_div_iff x y d : 0 < d -> y <= x / d <-> y * d <= x.
Proof. intros Hd. replace x with (x / d * d) at 2 by (field; lra). generalize (x / d). split; nra. Qed.

Lemma div_lt_iff x y d : 0 < d -> x / d < y <-> x < y * d.
Proof. intros Hd. pose proof (le_div_iff x y d Hd). lra. Qed.

Lemma lt_div_iff x y d : 0 < d -> y < x / d <-> y * d < x.
Proof. intros Hd. pose proof (div_le_iff x y d Hd). lra. Qed.

Lemma Rabs_div_pos x d : 0 < d -> Rabs (x / d) = Rabs x / d.
Proof. intros. unfold Rdiv. now rewrite Rabs_mult, Rabs_inv, (Rabs_pos_eq d) by lra. Qed.

(** ** Sums *)

Lemma sum_ext n f g : (forall i, (i < n)%nat -> f i = g i) -> sum n f = sum n g.
Proof. induction n as [|n IH]; simpl; intros H; [easy|]. now rewrite IH, H by auto. Qed.

Lemma sum_zero n f : (forall i, (i < n)%nat -> f i = 0) -> sum n f = 0.
Proof. induction n as [|n IH]; simpl; intros H; [easy|]. rewrite IH, H by auto. ring. Qed.

Lemma sum_le n f g : (forall i, (i < n)%nat -> f i <= g i) -> sum n f <= sum n g.
Proof. induction n; simpl; intros H; [lra|]. apply Rplus_le_compat; auto. Qed.

Lemma sum_lt n f g k : (k < n)%nat -> f k < g k -> (forall i, (i < n)%nat -> f i <= g i) -> sum n f < sum n g.
Proof.
  induction n as [|n IH]; simpl; intros Hk Hlt H; [lia|]. destruct (Nat.eq_dec k n) as [->|].
  - apply Rplus_le_lt_compat; auto using sum_le.
  - apply Rplus_lt_le_compat; auto. apply IH; auto. lia.
Qed.

Lemma sum_nonneg n f : (forall i, (i < n)%nat -> 0 <= f i) -> 0 <= sum n f.
Proof. intros. rewrite <- (sum_zero n (fun _ => 0)) by easy. now apply sum_le. Qed.

Lemma sum_plus n f g : sum n f + sum n g = sum n (fun i => f i + g i).
Proof. induction n as [|n IH]; simpl; [|rewrite <- IH]; ring. Qed.

Lemma sum_scale n a f : a * sum n f = sum n (fun i => a * f i).
Proof. induction n as [|n IH]; simpl; [|rewrite <- IH]; ring. Qed.

Lemma sum_swap n m f : sum n (fun i => sum m (f i)) = sum m (fun j => sum n (fun i => f i j)).
Proof. induction n as [|n IH]; simpl; [now rewrite sum_zero|]. now rewrite IH, sum_plus. Qed.

Lemma sum_abs n f : Rabs (sum n f) <= sum n (fun i => Rabs (f i)).
Proof.
  induction n; simpl; [rewrite Rabs_R0; lra|]. pose proof (Rabs_triang (sum n f) (f n)). lra.
Qed.

Lemma sum_single n f k : (k < n)%nat -> (forall i, (i < n)%nat -> i <> k -> f i = 0) -> sum n f = f k.
Proof.
  induction n as [|n IH]; simpl; intros Hk H; [lia|]. destruct (Nat.eq_dec k n) as [->|].
  - rewrite sum_zero; [ring|]. intros. apply H; lia.
  - rewrite IH, (H n); auto; [ring|lia].
Qed.

Lemma sum_first n f : sum (S n) f = f O + sum n (fun i => f (S i)).
Proof. induction n as [|n IH]; cbn [sum] in *; [|rewrite IH]; ring. Qed.

Lemma sum_split n m f : sum (m + n) f = sum n f + sum m (fun i => f (i + n)%nat).
Proof. induction m as [|m IH]; simpl; [|rewrite IH]; ring. Qed.

Lemma term_le_sum n f k : (k < n)%nat -> (forall i, 0 <= f i) -> f k <= sum n f.
Proof.
  induction n as [|n IH]; simpl; intros Hk H; [lia|]. destruct (Nat.eq_dec k n) as [->|].
  - pose proof (sum_nonneg n f (fun i _ => H i)). lra.
  - pose proof (IH ltac:(lia) H). pose proof (H n). lra.
Qed.

(** Gather each side into one sum, and compare the terms. *)
Ltac gather := repeat first [rewrite sum_scale | rewrite sum_plus].
Ltac termwise := gather; apply sum_ext; intros; try ring.

Definition delta (k : nat) : vector := fun j => if j =? k then 1 else 0.

Lemma sum_delta n k f : (k < n)%nat -> sum n (fun j => delta k j * f j) = f k.
Proof.
  intros Hk. unfold delta. rewrite (sum_single _ _ k Hk).
  - rewrite Nat.eqb_refl. ring.
  - intros i _ ->%Nat.eqb_neq. ring.
Qed.

(** ** Maxima *)

Lemma maximum_nonneg n keep f : 0 <= maximum n keep f.
Proof. induction n; simpl; [lra|]. eapply Rle_trans, Rmax_l. easy. Qed.

Lemma le_maximum n keep f j : (j < n)%nat -> keep j = true -> f j <= maximum n keep f.
Proof.
  induction n as [|n IH]; simpl; intros Hj Hkeep; [lia|]. destruct (Nat.eq_dec j n) as [->|].
  - rewrite Hkeep. apply Rmax_r.
  - eapply Rle_trans, Rmax_l. apply IH; [lia|easy].
Qed.

Lemma maximum_cases n keep f :
  maximum n keep f = 0 \/ exists j, ((j < n)%nat /\ keep j = true) /\ maximum n keep f = f j.
Proof.
  induction n as [|n IH]; simpl; [now left|]. apply Rmax_case.
  - destruct IH as [|(j & [] & ?)]; [now left|right]. exists j. auto.
  - destruct (keep n) eqn:?; [right|now left]. exists n. auto.
Qed.

Lemma maximum_le n keep f m :
  0 <= m -> (forall j, (j < n)%nat /\ keep j = true -> f j <= m) -> maximum n keep f <= m.
Proof. intros. destruct (maximum_cases n keep f) as [->|(j & ? & ->)]; auto. Qed.

Lemma maximum_lt n keep f m :
  0 < m -> (forall j, (j < n)%nat /\ keep j = true -> f j < m) -> maximum n keep f < m.
Proof. intros. destruct (maximum_cases n keep f) as [->|(j & ? & ->)]; auto. Qed.

Lemma argmax {A} (f : A -> R) (l : list A) : l <> [] -> exists p, In p l /\ forall q, In q l -> f q <= f p.
Proof.
  induction l as [|a [|b l] IH]; intros Hl; [easy| |].
  - exists a. split; [now left|]. intros q [->|[]]. lra.
  - destruct IH as (p & Hp & Hmax); [easy|]. destruct (Rle_lt_dec (f a) (f p)).
    + exists p. split; [now right|]. intros q [<-|Hq]; auto.
    + exists a. split; [now left|]. intros q [<-|Hq%Hmax]; lra.
Qed.

(** ** Inner products *)

Definition scale (t : R) (v : vector) : vector := fun i => t * v i.

(** The point reached from [v] by going [t] times along [e]. *)
Definition step (v : vector) (t : R) (e : vector) : vector := fun i => v i + t * e i.

Section Dot.
  Variable n : nat.

  Lemma dot_comm u v : dot n u v = dot n v u.
  Proof. unfold dot. termwise. Qed.

  Lemma dot_equal u v w : equal n v w -> dot n u v = dot n u w.
  Proof. intros H. apply sum_ext. intros. now rewrite H. Qed.

  Lemma dot_scale_r u t v : dot n u (scale t v) = t * dot n u v.
  Proof. unfold dot, scale. termwise. Qed.

  Lemma dot_scale_l u t v : dot n (scale t v) u = t * dot n v u.
  Proof. unfold dot, scale. termwise. Qed.

  Lemma dot_step_r u v t e : dot n u (step v t e) = dot n u v + t * dot n u e.
  Proof. unfold dot, step. termwise. Qed.

  Lemma dot_step_l u v t e : dot n (step v t e) u = dot n v u + t * dot n e u.
  Proof. unfold dot, step. termwise. Qed.

  Lemma dot_combination m u a x : dot n u (combination m a x) = sum m (fun j => x j * dot n u (a j)).
  Proof.
    unfold dot, combination. rewrite (sum_ext n _ _ (fun i _ => sum_scale _ _ _)), sum_swap.
    apply sum_ext. intros. termwise.
  Qed.

  Lemma dot_zero u v : equal n v (fun _ => 0) -> dot n u v = 0.
  Proof. intros H. apply sum_zero. intros. rewrite H by easy. ring. Qed.

  Lemma dot_nonneg u : 0 <= dot n u u.
  Proof. apply sum_nonneg. intros. apply Rle_0_sqr. Qed.

  Lemma dot_definite u : dot n u u <= 0 -> equal n u (fun _ => 0).
  Proof.
    intros H i Hi. pose proof (term_le_sum n (fun i => u i * u i) i Hi (fun j => Rle_0_sqr (u j))).
    unfold dot in H. cbn in *. nra.
  Qed.

  Lemma norm_nonneg u : 0 <= norm n u.
  Proof. apply sqrt_pos. Qed.

  Lemma norm_square u : norm n u * norm n u = dot n u u.
  Proof. apply sqrt_sqrt, dot_nonneg. Qed.

  Lemma norm_cases u : 0 < norm n u \/ (norm n u = 0 /\ equal n u (fun _ => 0)).
  Proof.
    destruct (norm_nonneg u) as [|H]; [now left|right]. split; [easy|].
    apply dot_definite. rewrite <- norm_square, <- H. lra.
  Qed.

  Lemma norm_equal u v : equal n u v -> norm n u = norm n v.
  Proof. intros H. unfold norm. f_equal. apply sum_ext. intros. now rewrite H. Qed.

  Lemma norm_scale t u : norm n (scale t u) = Rabs t * norm n u.
  Proof.
    unfold norm. rewrite dot_scale_l, dot_scale_r, <- Rmult_assoc, sqrt_mult_alt by apply Rle_0_sqr.
    now rewrite <- sqrt_Rsqr_abs.
  Qed.

  Theorem cauchy_schwarz u v : Rabs (dot n u v) <= norm n u * norm n v.
  Proof.
    destruct (norm_cases v) as [Hv|[-> Hv]]; [|rewrite (dot_zero u v Hv), Rabs_R0; lra].
    apply le_of_squares; [apply Rmult_le_pos; apply norm_nonneg|]. rewrite Rabs_square.
    pose proof (dot_nonneg (step (scale (dot n v v) u) (- dot n u v) v)) as H.
    rewrite dot_step_l, !dot_step_r, !dot_scale_l, !dot_scale_r, (dot_comm v u), <- !norm_square in H.
    apply Rmult_le_reg_l with (norm n v * norm n v); [now apply Rmult_lt_0_compat|lra].
  Qed.
End Dot.

#[export] Hint Rewrite dot_scale_r dot_scale_l dot_step_r dot_step_l : dot.

Lemma combination_assoc n m a b x i :
  combination n a (combination m b x) i = combination m (fun k => combination n a (b k)) x i.
Proof.
  change (dot n (combination m b x) (fun j => a j i) = sum m (fun k => x k * dot n (b k) (fun j => a j i))).
  rewrite dot_comm, dot_combination. apply sum_ext. intros. now rewrite dot_comm.
Qed.
